"""The workspace on disk, in the order that data passes: store, intake, datasets, models, outputs
and history."""

from sitrep.interface.former_names import keep_former_names

keep_former_names(
    __name__,
    {
        "warehouse.store": "workspace locks records artifacts engine database faults runs "
        "catalogue releases",
        "warehouse.intake": "offers:arrivals screening lake loose_logs tables texts drift "
        "reports:report_matching",
        "warehouse.datasets": "splits:table_splits placements:text_splits settling:admission "
        "reported:labelled_tables corpus claims corrections examples snapshots",
        "warehouse.models": "training_plans evaluations experiments indexes",
        "warehouse.outputs": "drafts news:briefing_inputs briefings mending:worksheets",
        "warehouse.history": "erasure",
    },
)
