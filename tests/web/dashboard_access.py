ROWS = {"GET workers/": {"admin"}, "GET api/v1/workers/": {"admin"}}
