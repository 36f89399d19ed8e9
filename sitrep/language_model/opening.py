"""Opens the language model that the settings name."""

from pathlib import Path

from sitrep.artifacts.fingerprint import fingerprint
from sitrep.interface.errors import InputError
from sitrep.language_model.model import LanguageModel
from sitrep.language_model.settings import LanguageModelSettings


def open_language_model(settings: LanguageModelSettings) -> LanguageModel:
    """Nothing is loaded or contacted until the first prompt."""
    if not settings.model:
        raise InputError(
            "No language model is set. Name one under [language_model] in sitrep.toml."
        )
    if settings.url:
        from sitrep.language_model.endpoint import Endpoint

        return Endpoint(settings)
    from sitrep.language_model.local import LocalModel

    return LocalModel(settings)


def model_id(settings: LanguageModelSettings) -> str:
    """Changes with what would change a reply. A server may move, and a folder be overwritten."""
    folder = Path(settings.model).expanduser()
    is_folder = settings.model and not settings.url and folder.is_dir()
    files = sorted(filter(Path.is_file, folder.iterdir())) if is_folder else []
    stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    extra = [settings.extra_body] if settings.extra_body else []
    return fingerprint(settings.model, bool(settings.url), stamps, *extra)
