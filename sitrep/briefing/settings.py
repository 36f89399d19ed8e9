"""The briefing's settings."""

from typing import Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator

from sitrep.interface.options import Options

Language = Literal["ko", "en"]


class BriefingSettings(Options):
    language: Language = Field("ko", description="The language of the page's labels.")
    timezone: str = Field("Asia/Seoul", description="Where the briefing's date is taken.")
    summary_reports: int = Field(3, gt=0, description="Most reports in an exercise's summary.")
    max_reports: int = Field(10_000, gt=0, description="Most reports on one page.")
    type_names: dict[str, str] = Field({}, description="What the page calls each report type.")

    @field_validator("timezone")
    @classmethod
    def _exists(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, OSError) as error:
            raise ValueError("there is no such time zone") from error
        return name
