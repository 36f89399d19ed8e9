"""The briefing as a DOCX, for a staff to edit in Word or Hangul."""
