BEGIN TRANSACTION;
CREATE TABLE attempts (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs (id),
    test_id TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    hypothesis TEXT,
    alone BIGINT NOT NULL,
    -- JSON: what the review needs of its evidence.
    trace TEXT NOT NULL DEFAULT '{}',
    started_at BIGINT NOT NULL,
    finished_at BIGINT
);
INSERT INTO "attempts" VALUES('20261231-224006-srsp.1','20261231-224006-srsp','down','failed',NULL,NULL,0,'{"steps":[{"text":"I open \"http://127.0.0.1:18079/\"","action":"open","words":["http://127.0.0.1:18079/"],"check":"","password":null,"listed":false,"path":"","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"127.0.0.1:18079","path":"/","kind":"document","status":null,"error":"net::ERR_CONNECTION_REFUSED","at":1798756806945,"duration_ms":11}],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798756806103,1798756807371);
INSERT INTO "attempts" VALUES('20261231-224006-srsp.2','20261231-224006-srsp','home','passed',NULL,NULL,0,'{"steps":[{"text":"I open \"/\"","action":"open","words":["/"],"check":"","password":null,"listed":false,"path":"/","changed_page":true,"phrases":[],"texts":[2632,2841,3006,3277,6974,9704,12728,14909,19276,23994,30006,48390,51896,56970,57532,58152,62076,64496],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/","kind":"document","status":200,"error":null,"at":1798756806952,"duration_ms":189}],"errors":[]},{"text":"I see \"Products\"","action":"verify","words":["Products"],"check":"text","password":null,"listed":false,"path":"/","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798756806104,1798756807444);
INSERT INTO "attempts" VALUES('20261231-224007-bjvz.1','20261231-224007-bjvz','slow','pending',NULL,NULL,0,'{}',1798756807522,NULL);
CREATE TABLE durations (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    milliseconds BIGINT NOT NULL,
    PRIMARY KEY (project, test_id)
);
INSERT INTO "durations" VALUES('fixture','home',1340);
CREATE TABLE locks (
    project TEXT NOT NULL,
    base_url TEXT NOT NULL,
    name TEXT NOT NULL,
    attempt_id TEXT NOT NULL REFERENCES attempts (id),
    PRIMARY KEY (project, base_url, name)
);
INSERT INTO "locks" VALUES('fixture','http://127.0.0.1:18080','stock','20261231-224007-bjvz.1');
CREATE TABLE migrations (version BIGINT PRIMARY KEY);
INSERT INTO "migrations" VALUES(1);
CREATE TABLE results (
    -- The project, the environment and the browser.
    setting TEXT NOT NULL,
    test_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    run_id TEXT NOT NULL REFERENCES runs (id),
    attempt_id TEXT REFERENCES attempts (id),
    commit_id TEXT,
    branch TEXT,
    -- The cause and the step; NULL for a pass.
    failure TEXT
);
INSERT INTO "results" VALUES('fixture
local
chromium','down',1798756806101,'20261231-224006-srsp','20261231-224006-srsp.1',NULL,NULL,'credentials navigation 1 I open "http://127.0.0.1:18079/"
127.0.0.1:18079');
INSERT INTO "results" VALUES('fixture
local
chromium','home',1798756806101,'20261231-224006-srsp','20261231-224006-srsp.2',NULL,NULL,NULL);
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    environment TEXT NOT NULL,
    base_url TEXT NOT NULL,
    browser TEXT NOT NULL,
    -- The process that the run belongs to.
    owner TEXT NOT NULL,
    state TEXT NOT NULL,
    error TEXT,
    commit_id TEXT,
    -- JSON, both.
    context TEXT NOT NULL,
    review TEXT,
    started_at BIGINT NOT NULL,
    finished_at BIGINT
);
INSERT INTO "runs" VALUES('20261231-224006-srsp','fixture','local','http://127.0.0.1:18080','chromium','3azjaqv04j9s','finished',NULL,NULL,'{"commit":null,"branch":null,"base_branch":null,"pr":null,"triggered_by":null,"deployment":null,"purpose":null}','{"verdict":"needs_attention","headline":"1 test blocked by setup","summary":"1 of 2 tests passed.","findings":[{"section":"setup","diagnosis":{"test":"down","cause":"credentials","confidence":"medium","summary":"a third party failed: GET 127.0.0.1:18079/ failed with net::ERR_CONNECTION_REFUSED","evidence":["GET 127.0.0.1:18079/ failed with net::ERR_CONNECTION_REFUSED","step 1 has not passed here before"],"suggestion":"check 127.0.0.1:18079 and the application''s access to it","key":"127.0.0.1:18079"},"tests":["down"],"intermittent":false,"shown_at":[1,1]}],"diagnoses":[{"test":"down","cause":"credentials","confidence":"medium","summary":"a third party failed: GET 127.0.0.1:18079/ failed with net::ERR_CONNECTION_REFUSED","evidence":["GET 127.0.0.1:18079/ failed with net::ERR_CONNECTION_REFUSED","step 1 has not passed here before"],"suggestion":"check 127.0.0.1:18079 and the application''s access to it","key":"127.0.0.1:18079"}],"regressions":[],"excused":[],"usage":{"calls":0,"tokens":0,"cost":null}}',1798756806101,1798756807447);
INSERT INTO "runs" VALUES('20261231-224007-bjvz','fixture','local','http://127.0.0.1:18080','chromium','1c9i4lzf9ssu','running',NULL,NULL,'{"commit":null,"branch":null,"base_branch":null,"pr":null,"triggered_by":null,"deployment":null,"purpose":null}',NULL,1798756807519,NULL);
CREATE TABLE steps (
    attempt_id TEXT NOT NULL REFERENCES attempts (id),
    number BIGINT NOT NULL,
    -- JSON, both.
    result TEXT NOT NULL,
    evidence TEXT NOT NULL,
    PRIMARY KEY (attempt_id, number)
);
INSERT INTO "steps" VALUES('20261231-224006-srsp.2',1,'{"number":1,"text":"I open \"/\"","place":{"file":"home.test.yaml","line":2,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":219,"picture":null,"snapshot":"evidence/20261231-224006-srsp/2-1.html"}','{"url":"http://127.0.0.1:18080/","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:18080/","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798756806952,"duration_ms":189},{"method":"GET","url":"http://127.0.0.1:18080/assets/shop.css","kind":"code","status":200,"error":null,"stubbed":false,"started_at":1798756807108,"duration_ms":4},{"method":"GET","url":"http://127.0.0.1:18080/assets/shop.js","kind":"code","status":200,"error":null,"stubbed":false,"started_at":1798756807108,"duration_ms":32}],"choices":[],"checks":[],"missing":[]}');
INSERT INTO "steps" VALUES('20261231-224006-srsp.1',1,'{"number":1,"text":"I open \"http://127.0.0.1:18079/\"","place":{"file":"down.test.yaml","line":2,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"navigation","message":"could not load http://127.0.0.1:18079/: net::ERR_CONNECTION_REFUSED","expected":null,"actual":null,"nearest":[]},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":15,"picture":"evidence/20261231-224006-srsp/1-1.jpg","snapshot":"evidence/20261231-224006-srsp/1-1.html"}','{"url":"","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:18079/","kind":"document","status":null,"error":"net::ERR_CONNECTION_REFUSED","stubbed":false,"started_at":1798756806945,"duration_ms":11}],"choices":[],"checks":[],"missing":[]}');
INSERT INTO "steps" VALUES('20261231-224006-srsp.1',2,'{"number":2,"text":"I see \"Products\"","place":{"file":"down.test.yaml","line":3,"column":5},"clean_up":false,"status":"skipped","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":0,"picture":null,"snapshot":null}','{"url":"","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"missing":[]}');
INSERT INTO "steps" VALUES('20261231-224006-srsp.2',2,'{"number":2,"text":"I see \"Products\"","place":{"file":"home.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":248,"picture":null,"snapshot":"evidence/20261231-224006-srsp/2-1.html"}','{"url":"http://127.0.0.1:18080/","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Products","scopes":[],"present":true}},"before":null,"after":{"url":"http://127.0.0.1:18080/","title":"Products · Juniper Goods","language":"en","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[3," "],[4," "],[5,"Juniper Goods"],[4," "],[3," "],[6," "],[6," "],[7," "],[8,"Products"],[7," "],[6," "],[9," "],[10,"Contact"],[9," "],[6," "],[11," "],[11," "],[13,"Cart"],[11," "],[14," "],[15,"0"],[14," "],[11," "],[11," "],[6," "],[6," "],[3," "],[16," "],[16," "],[17," "],[18,"Sign in"],[17," "],[16," "],[19," "],[20,"Sign up"],[19," "],[16," "],[16," "],[3," "]],"wholes":[[7,"Products"]]},{"frame":[],"pieces":[[23,"Products"]],"wholes":[[22,"Products"]]},{"frame":[],"pieces":[[29," "],[30," "],[31,"Search products"],[30," "],[29," "],[32," "],[32," "],[29," "],[33," "],[34,"Search"],[33," "],[29," "]],"wholes":[[30,"Search products"]]},{"frame":[],"pieces":[[37,"10 products"]],"wholes":[[36,"10 products"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:18080","frame_origins":[]}}],"missing":[]}');
INSERT INTO "steps" VALUES('20261231-224007-bjvz.1',1,'{"number":1,"text":"I open \"/\"","place":{"file":"slow.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":144,"picture":null,"snapshot":"evidence/20261231-224007-bjvz/1-1.html"}','{"url":"http://127.0.0.1:18080/","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:18080/","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798756807815,"duration_ms":74},{"method":"GET","url":"http://127.0.0.1:18080/assets/shop.css","kind":"code","status":200,"error":null,"stubbed":false,"started_at":1798756807883,"duration_ms":19},{"method":"GET","url":"http://127.0.0.1:18080/assets/shop.js","kind":"code","status":200,"error":null,"stubbed":false,"started_at":1798756807883,"duration_ms":22}],"choices":[],"checks":[],"missing":[]}');
CREATE TABLE tests (
    run_id TEXT NOT NULL REFERENCES runs (id),
    test_id TEXT NOT NULL,
    -- JSON: name, file, domain, priority, tags and tickets.
    about TEXT NOT NULL,
    -- JSON: its login test, what it needs, and whether it may be run again.
    links TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    PRIMARY KEY (run_id, test_id)
);
INSERT INTO "tests" VALUES('20261231-224006-srsp','down','{"name":"down","file":"down.test.yaml","domain":"","priority":"medium","tags":[],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false}','failed',NULL);
INSERT INTO "tests" VALUES('20261231-224006-srsp','home','{"name":"home","file":"home.test.yaml","domain":"","priority":"medium","tags":[],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false}','passed',NULL);
INSERT INTO "tests" VALUES('20261231-224007-bjvz','slow','{"name":"slow","file":"slow.test.yaml","domain":"","priority":"medium","tags":[],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false}','pending',NULL);
CREATE TABLE todos (
    id INTEGER PRIMARY KEY,
    environment TEXT NOT NULL,
    need TEXT NOT NULL,
    summary TEXT NOT NULL,
    occurrences BIGINT NOT NULL,
    last_run TEXT NOT NULL REFERENCES runs (id),
    done_at BIGINT
);
INSERT INTO "todos" VALUES(1,'local','127.0.0.1:18079','a third party failed: GET 127.0.0.1:18079/ failed with net::ERR_CONNECTION_REFUSED; check 127.0.0.1:18079 and the application''s access to it',1,'20261231-224006-srsp',NULL);
CREATE TABLE turns (
    run_id TEXT PRIMARY KEY REFERENCES runs (id),
    project TEXT NOT NULL,
    base_url TEXT NOT NULL,
    since BIGINT NOT NULL
);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_by_commit ON runs (commit_id);
CREATE INDEX runs_by_state ON runs (state);
CREATE INDEX attempts_by_run ON attempts (run_id, started_at);
CREATE INDEX attempts_running ON attempts (run_id) WHERE status = 'pending';
CREATE INDEX results_by_test ON results (setting, test_id, at);
CREATE INDEX results_by_branch ON results (setting, branch);
CREATE UNIQUE INDEX todos_open ON todos (environment, need) WHERE done_at IS NULL;
COMMIT;
