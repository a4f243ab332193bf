# What the checks of a FireStorm job graph report.
job-race:
  level: hazard
  meaning: Two jobs that nothing orders use the same region, and the result depends on which comes first.
needless-dependency:
  level: warning
  meaning: A job waits for another although neither they nor the jobs around them share any data.
