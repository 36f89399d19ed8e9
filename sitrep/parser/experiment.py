"""The joint model and the pipeline, each with and without the paper's pretraining."""

from sitrep.training.systems import Method

METRICS = ("morpheme-f1", "tag-accuracy", "uas", "las")
METHODS = {
    "pipeline-no-pretraining": Method(
        "Pipeline without pretraining", {"architecture": "pipeline", "pretraining": False}
    ),
    "pipeline": Method("Pipeline", {"architecture": "pipeline", "pretraining": True}),
    "no-pretraining": Method(
        "Joint without pretraining", {"architecture": "joint", "pretraining": False}
    ),
    "joint": Method("Joint", {"architecture": "joint", "pretraining": True}),
}
