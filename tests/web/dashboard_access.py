OWNERS = {"owner", "admin"}
REQUESTERS = OWNERS | {"rival"}
ROWS = {
    "GET workers/": REQUESTERS,
    "GET api/v1/workers/": REQUESTERS,
    "GET api/v1/workers.csv": REQUESTERS,
    "POST workers/<worker_id>/pause/": OWNERS,
    "POST api/v1/workers/<worker_id>/pause/": OWNERS,
    "GET projects/<project_id>/filters/": OWNERS,
    "GET api/v1/projects/<project_id>/filters/": OWNERS,
    "GET api/v1/projects/<project_id>/workers.csv": OWNERS,
}
