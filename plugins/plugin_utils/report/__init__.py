"""What people and programs read: report.json, the CSV and the summary, in English and Chinese."""
