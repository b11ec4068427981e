name: report-workers
