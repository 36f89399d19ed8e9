"""`sitrep demo`, small enough for a test."""

from tests.workspaces import Home


def test_the_demo_trains_every_system_and_shows_reports_metrics_and_the_briefing(tmp_path):
    home = Home(tmp_path / "demo")
    out, _ = home.command("demo", "--reports", 100, "--minutes", 0.01)
    assert home.sql("SELECT status FROM runs") == [("completed",)]
    assert home.sql("SELECT count(DISTINCT system) FROM models") == [(7,)]
    assert out.count("\n→ ") == 3
    for said in ("The writer, on synthetic test logs", "The other systems", "checker", "Try next:"):
        assert said in out
    briefing = home.path / "out/briefing.html"
    assert out.endswith(f"The briefing is in {briefing}\n")
    assert briefing.stat().st_size
