SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.attempts (
    id text NOT NULL,
    run_id text NOT NULL,
    test_id text NOT NULL,
    status text NOT NULL,
    reason text,
    hypothesis text,
    alone bigint NOT NULL,
    trace text DEFAULT '{}'::text NOT NULL,
    started_at bigint NOT NULL,
    finished_at bigint,
    node text DEFAULT ''::text NOT NULL,
    runner text DEFAULT ''::text NOT NULL,
    way text DEFAULT 'direct'::text NOT NULL,
    ready_at bigint,
    lost bigint DEFAULT 0 NOT NULL,
    pruned bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.branch_recordings (
    project text NOT NULL,
    name text NOT NULL,
    path text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.change_sets (
    id text NOT NULL,
    project text NOT NULL,
    name text NOT NULL,
    state text NOT NULL,
    opened_at bigint NOT NULL,
    ended_at bigint,
    overview text
);
CREATE TABLE public.chat (
    run_id text NOT NULL,
    at bigint NOT NULL,
    exchange text NOT NULL
);
CREATE TABLE public.check_changes (
    project text NOT NULL,
    id text NOT NULL,
    at bigint NOT NULL,
    change text NOT NULL
);
CREATE TABLE public.clock (
    head bigint NOT NULL,
    ticked_at bigint NOT NULL,
    up_since bigint NOT NULL
);
CREATE TABLE public.confirmations (
    project text NOT NULL,
    lesson text NOT NULL,
    run_id text NOT NULL,
    mark text NOT NULL
);
CREATE TABLE public.connections (
    id text NOT NULL,
    project text NOT NULL,
    name text NOT NULL,
    repository text NOT NULL,
    only_failures bigint NOT NULL,
    settings bytea NOT NULL,
    free_at bigint NOT NULL
);
CREATE TABLE public.durations (
    project text NOT NULL,
    test_id text NOT NULL,
    milliseconds bigint NOT NULL
);
CREATE TABLE public.files (
    project text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.flags (
    project text NOT NULL,
    test_id text NOT NULL,
    flag text NOT NULL
);
CREATE TABLE public.inputs (
    run_id text NOT NULL,
    name text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.journal (
    id bigint NOT NULL,
    run_id text NOT NULL,
    at bigint NOT NULL,
    change text NOT NULL
);
CREATE TABLE public.listings (
    run_id text NOT NULL,
    project text NOT NULL,
    environment text NOT NULL,
    standing text NOT NULL,
    words text NOT NULL,
    started_at bigint NOT NULL,
    summary text NOT NULL
);
CREATE TABLE public.marks (
    id text NOT NULL,
    project text NOT NULL,
    run_id text NOT NULL,
    test_id text NOT NULL,
    step bigint NOT NULL,
    at bigint NOT NULL,
    replaced bigint DEFAULT 0 NOT NULL,
    receipt text NOT NULL,
    example text NOT NULL
);
CREATE TABLE public.migrations (
    version bigint NOT NULL
);
CREATE TABLE public.nodes (
    id text NOT NULL,
    about text NOT NULL,
    seen_at bigint NOT NULL
);
CREATE TABLE public.outbox (
    connection_id text NOT NULL,
    run_id text NOT NULL,
    project text NOT NULL,
    branch text NOT NULL,
    name text NOT NULL,
    due_at bigint,
    generation bigint NOT NULL,
    tries bigint NOT NULL,
    error text
);
CREATE TABLE public.outlines (
    project text NOT NULL,
    line text NOT NULL,
    test_id text NOT NULL,
    outline text NOT NULL
);
CREATE TABLE public.passes (
    project text NOT NULL,
    name text NOT NULL,
    test_id text NOT NULL,
    edition text NOT NULL,
    run_id text NOT NULL
);
CREATE TABLE public.proposals (
    change_set text NOT NULL,
    path text NOT NULL,
    facts text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.results (
    setting text NOT NULL,
    test_id text NOT NULL,
    at bigint NOT NULL,
    run_id text NOT NULL,
    attempt_id text,
    commit_id text,
    branch text,
    failure text,
    flaky bigint DEFAULT 0 NOT NULL,
    message text,
    line text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.runs (
    id text NOT NULL,
    project text NOT NULL,
    environment text NOT NULL,
    base_url text NOT NULL,
    browser text NOT NULL,
    owner text NOT NULL,
    state text NOT NULL,
    error text,
    commit_id text,
    context text NOT NULL,
    review text,
    started_at bigint NOT NULL,
    finished_at bigint,
    trace_id text,
    idempotency_key text,
    digest text,
    seeded bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.schedules (
    project text NOT NULL,
    name text NOT NULL,
    due_at bigint NOT NULL,
    schedule text NOT NULL
);
CREATE TABLE public.secrets (
    project text NOT NULL,
    name text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.sessions (
    hash text NOT NULL,
    token_hash text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.settings (
    name text NOT NULL,
    content text NOT NULL
);
CREATE TABLE public.steps (
    attempt_id text NOT NULL,
    number bigint NOT NULL,
    result text NOT NULL,
    evidence text NOT NULL
);
CREATE TABLE public.tests (
    run_id text NOT NULL,
    test_id text NOT NULL,
    about text NOT NULL,
    links text NOT NULL,
    status text NOT NULL,
    reason text
);
CREATE TABLE public.todos (
    id integer NOT NULL,
    environment text NOT NULL,
    need text NOT NULL,
    summary text NOT NULL,
    occurrences bigint NOT NULL,
    last_run text NOT NULL,
    done_at bigint,
    project text DEFAULT ''::text NOT NULL
);
CREATE TABLE public.tokens (
    id text NOT NULL,
    name text NOT NULL,
    hash text NOT NULL,
    role text NOT NULL,
    projects text NOT NULL,
    created_at bigint NOT NULL,
    revoked_at bigint
);
CREATE TABLE public.triages (
    project text NOT NULL,
    test_id text NOT NULL,
    at bigint NOT NULL,
    triage text NOT NULL
);
CREATE TABLE public.versions (
    project text NOT NULL,
    test_id text NOT NULL,
    digest text NOT NULL,
    setting text NOT NULL,
    run_id text NOT NULL,
    at bigint NOT NULL,
    status text NOT NULL,
    whole text,
    survey text,
    surveyed_at bigint NOT NULL
);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.1', '20270102-073819-4bdrfl', 'secret', 'passed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/door.html\"","action":"open","words":["/door.html"],"check":"","password":null,"listed":false,"path":"/door.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/door.html","kind":"document","status":200,"error":null,"at":1798875499203,"duration_ms":12}],"errors":[]},{"text":"I type \"{{secret.password}}\" into \"Password\"","action":"type","words":["Password","{{secret.password}}"],"check":"","password":"c1d8","listed":false,"path":"/door.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I click \"Enter\"","action":"click","words":["Enter"],"check":"","password":null,"listed":false,"path":"/door.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Welcome\"","action":"verify","words":["Welcome"],"check":"text","password":null,"listed":false,"path":"/door.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875499056, 1798875499265, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.2', '20270102-073819-4bdrfl', 'healed', 'passed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/note.html\"","action":"open","words":["/note.html"],"check":"","password":null,"listed":false,"path":"/note.html","changed_page":true,"phrases":[],"texts":[18240],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/note.html","kind":"document","status":200,"error":null,"at":1798875499171,"duration_ms":38}],"errors":[]},{"text":"I click the \"Save\" button","action":"click","words":["Save"],"check":"","password":null,"listed":false,"path":"/note.html","changed_page":true,"phrases":[],"texts":[18240,46124],"healed":true,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Note kept\"","action":"verify","words":["Note kept"],"check":"text","password":null,"listed":false,"path":"/note.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875499056, 1798875499331, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.3', '20270102-073819-4bdrfl', 'planned', 'passed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875499287,"duration_ms":15}],"errors":[]},{"text":"I remove the oak tray from the cart","action":"model","words":[],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909,24957],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Oak tray removed\"","action":"verify","words":["Oak tray removed"],"check":"text","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875499265, 1798875499385, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.4', '20270102-073819-4bdrfl', 'weak', 'passed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875499351,"duration_ms":24}],"errors":[]},{"text":"I click \"Remove\" in the row \"Pine bowl\"","action":"click","words":["Remove","Pine bowl"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909,21170],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Cart\"","action":"verify","words":["Cart"],"check":"text","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":true,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875499331, 1798875499438, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.5', '20270102-073819-4bdrfl', 'crash', 'failed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/crash\"","action":"open","words":["/crash"],"check":"","password":null,"listed":false,"path":"/crash","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/crash","kind":"document","status":500,"error":null,"at":1798875499423,"duration_ms":23}],"errors":[]},{"text":"I see \"Orders\"","action":"verify","words":["Orders"],"check":"text","password":null,"listed":false,"path":"/crash","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875499385, 1798875500585, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.6', '20270102-073819-4bdrfl', 'gone', 'failed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875499482,"duration_ms":19}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875499438, 1798875500652, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.8', '20270102-073819-4bdrfl', 'taught', 'passed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/late.html\"","action":"open","words":["/late.html"],"check":"","password":null,"listed":false,"path":"/late.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/late.html","kind":"document","status":200,"error":null,"at":1798875500669,"duration_ms":27}],"errors":[]},{"text":"I see \"Report ready\"","action":"verify","words":["Report ready"],"check":"text","password":null,"listed":false,"path":"/late.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875500652, 1798875500743, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.7', '20270102-073819-4bdrfl', 'no-row', 'failed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875500605,"duration_ms":42}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875500585, 1798875501703, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.12', '20270102-073819-4bdrfl', 'twice', 'failed', NULL, 'the page may only have been late', 0, '{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875503014,"duration_ms":34}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875502999, 1798875504149, '/600c4a0add294b35', 'one', 'direct', 1798875501882, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.9', '20270102-073819-4bdrfl', 'twice', 'failed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875500760,"duration_ms":16}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875500743, 1798875501866, '/600c4a0add294b35', 'one', 'direct', 1798875499056, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.10', '20270102-073819-4bdrfl', 'gone', 'failed', NULL, 'the page may only have been late', 0, '{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875501898,"duration_ms":31}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875501882, 1798875502999, '/600c4a0add294b35', 'one', 'direct', 1798875501882, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073819-4bdrfl.11', '20270102-073819-4bdrfl', 'no-row', 'failed', NULL, 'the page may only have been late', 0, '{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875501964,"duration_ms":14}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875501882, 1798875503086, '/600c4a0add294b35', 'one', 'direct', 1798875501882, 0, 0);
INSERT INTO public.attempts VALUES ('20270102-073824-enlkrf.1', '20270102-073824-enlkrf', 'weak', 'passed', NULL, NULL, 0, '{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875504380,"duration_ms":22}],"errors":[]},{"text":"I click \"Remove\" in the row \"Pine bowl\"","action":"click","words":["Remove","Pine bowl"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909,21170],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Pine bowl removed\"","action":"verify","words":["Pine bowl removed"],"check":"text","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}', 1798875504364, 1798875504440, '/600c4a0add294b35', 'one', 'direct', 1798875504364, 0, 0);
INSERT INTO public.branch_recordings VALUES ('stored', 'SHOP-7', 'recordings/weak.recording.yaml', '\x23205772697474656e2062792052657072697365207768656e207468652074657374207061737365732e20436f6d6d69742069743b2064656c65746520697420746f207265636f726420616761696e2e0a76657273696f6e3a20310a73746570733a0a2d20737465703a2049206f70656e20222f636172742e68746d6c220a2020616374696f6e3a206f70656e0a2d20737465703a204920636c69636b202252656d6f76652220696e2074686520726f77202250696e6520626f776c220a2020616374696f6e3a20636c69636b0a2020656c656d656e74733a0a20202d20726f6c653a20627574746f6e0a202020206e616d65733a0a202020202d2052656d6f76650a202020207461673a20627574746f6e0a20202020747970653a207375626d69740a20202020706167653a202f636172742e68746d6c0a202020206c69737465643a20747275650a202020206265666f72653a2024390a20202020726f773a2050696e6520626f776c0a2020202073656374696f6e3a20436172740a20202020706c6163653a20313037203130382036362032310a2d20737465703a204920736565202250696e6520626f776c2072656d6f766564220a2020616374696f6e3a207665726966790a202077686f6c653a20747275650a');
INSERT INTO public.change_sets VALUES ('f40rog05dk', 'stored', 'SHOP-7', 'open', 1798875504313, NULL, NULL);
INSERT INTO public.check_changes VALUES ('stored', 'f518a1772404aa0ba295df8f9fd64aaa53bece0dcc6db7a4fa194b45e3917c2a', 1798875499039, '{"test":"healed","step":2,"kind":"locator_healed","weakened":true,"before":"the \"Save\" button","after":"the \"Save changes\" button","by":"a self-heal","at":1798875499039}');
INSERT INTO public.check_changes VALUES ('stored', '081d88a5812746320b3efa14185dea474c2845483eca5d726427dd5dc3d17633', 1798875504344, '{"test":"weak","step":3,"kind":"expectation_changed","weakened":false,"before":"I see \"Cart\"","after":"I see \"Pine bowl removed\"","by":"admin, at commit c3, on the branch SHOP-7","at":1798875504344}');
INSERT INTO public.clock VALUES (57, 1798875504456, 1798875496055);
INSERT INTO public.confirmations VALUES ('stored', '2d78092b10', '20270102-073819-4bdrfl', '');
INSERT INTO public.connections VALUES ('lrhnc47tkp4f9bhpyw3i', 'stored', 'slack', '', 1, '\x93e34020e02a81e85163e9d7d255fdaf920ffb90657bf159b4d82476f68a9637b692d0d39ee1acf9f8c0fb6462574d0838c89f6d5f868a95a689b38f4010cbc7ccb14fe1f06826b0b10e62ce2a683b55dd46eb6a7edd6c7f5360a0c18f0a63a79ec5f364306f3c1beed501480174521fdbd68dd95761e4f4c9e0b7f2a5f91aebff35ed75f69ec87d80555adcff3875560965f66d382a09685f58e6aa14c33c528002641072aa84510b83f2ca01', 0);
INSERT INTO public.durations VALUES ('stored', 'secret', 209);
INSERT INTO public.durations VALUES ('stored', 'healed', 275);
INSERT INTO public.durations VALUES ('stored', 'planned', 120);
INSERT INTO public.durations VALUES ('stored', 'taught', 91);
INSERT INTO public.durations VALUES ('stored', 'weak', 76);
INSERT INTO public.files VALUES ('stored', 'source', 'crash.test.yaml', '\x746167733a205b7265645d0a73746570733a0a20202d2049206f70656e20222f6372617368220a20202d20492073656520224f7264657273220a');
INSERT INTO public.files VALUES ('stored', 'source', 'gone.test.yaml', '\x746167733a205b7265645d0a73746570733a0a20202d2049206f70656e20222f6f6c642d70616765220a20202d204920736565202241726368697665220a');
INSERT INTO public.files VALUES ('stored', 'source', 'healed.test.yaml', '\x746167733a205b677265656e5d0a73746570733a0a20202d2049206f70656e20222f6e6f74652e68746d6c220a20202d204920636c69636b207468652022536176652220627574746f6e0a20202d20492073656520224e6f7465206b657074220a');
INSERT INTO public.files VALUES ('stored', 'source', 'lessons/taught.lessons.yaml', '\x2320576861742070656f706c6520686176652074617567687420526570726973652061626f7574207468697320746573742e20436f6d6d69742069742e0a76657273696f6e3a20310a6c6573736f6e733a0a2d2069643a20326437383039326231300a20206b696e643a2068696e740a2020737465703a20492073656520225265706f7274207265616479220a202062793a20616e6e0a202072756e3a2032303237303130322d3037333735312d7471796b746c0a202066697273743a204920636c69636b202250726570617265220a');
INSERT INTO public.files VALUES ('stored', 'source', 'no-row.test.yaml', '\x746167733a205b7265645d0a73746570733a0a20202d2049206f70656e20222f636172742e68746d6c220a20202d204920636c69636b202252656d6f76652220696e2074686520726f772022456c6d2073746f6f6c220a');
INSERT INTO public.files VALUES ('stored', 'source', 'planned.test.yaml', '\x746167733a205b677265656e5d0a73746570733a0a20202d2049206f70656e20222f636172742e68746d6c220a20202d20492072656d6f766520746865206f616b20747261792066726f6d2074686520636172740a20202d20492073656520224f616b20747261792072656d6f766564220a');
INSERT INTO public.files VALUES ('stored', 'source', 'reprise.yaml', '\x70726f6a6563743a2073746f7265640a656e7669726f6e6d656e74733a0a20206c6f63616c3a0a20202020626173655f75726c3a20687474703a2f2f3132372e302e302e313a31373339310a2020202074696d656f75743a2031730a20202020736563726574733a207b70617373776f72643a207b656e763a20444f4f525f50415353574f52447d7d0a6d6f64656c3a0a202064656661756c743a207b70726f76696465723a206f70656e61692d636f6d70617469626c652c206e616d653a2073637269707465642c2075726c3a2022687474703a2f2f3132372e302e302e313a31373339312f7631227d0a');
INSERT INTO public.files VALUES ('stored', 'source', 'secret.test.yaml', '\x746167733a205b677265656e5d0a73746570733a0a20202d2049206f70656e20222f646f6f722e68746d6c220a20202d2049207479706520227b7b7365637265742e70617373776f72647d7d2220696e746f202250617373776f7264220a20202d204920636c69636b2022456e746572220a20202d204920736565202257656c636f6d65220a');
INSERT INTO public.files VALUES ('stored', 'source', 'taught.test.yaml', '\x746167733a205b677265656e5d0a73746570733a0a20202d2049206f70656e20222f6c6174652e68746d6c220a20202d20492073656520225265706f7274207265616479220a');
INSERT INTO public.files VALUES ('stored', 'source', 'twice.test.yaml', '\x746167733a205b7265645d0a73746570733a0a20202d2049206f70656e20222f636172742e68746d6c220a20202d204920636c69636b202252656d6f7665220a');
INSERT INTO public.files VALUES ('stored', 'source', 'weak.test.yaml', '\x746167733a205b677265656e5d0a73746570733a0a20202d2049206f70656e20222f636172742e68746d6c220a20202d204920636c69636b202252656d6f76652220696e2074686520726f77202250696e6520626f776c220a20202d204920736565202243617274220a');
INSERT INTO public.files VALUES ('stored', 'recording', 'healed', '\x23205772697474656e2062792052657072697365207768656e207468652074657374207061737365732e20436f6d6d69742069743b2064656c65746520697420746f207265636f726420616761696e2e0a76657273696f6e3a20310a73746570733a0a2d20737465703a2049206f70656e20222f6e6f74652e68746d6c220a2020616374696f6e3a206f70656e0a2d20737465703a204920636c69636b207468652022536176652220627574746f6e0a2020616374696f6e3a20636c69636b0a2020656c656d656e74733a0a20202d20726f6c653a20627574746f6e0a202020206e616d65733a0a202020202d20536176650a202020207461673a20627574746f6e0a20202020747970653a207375626d69740a2020202069643a206b6565700a20202020706167653a202f6e6f74652e68746d6c0a202020207375626d6974733a202f6e6f74652e68746d6c0a202020206265666f72653a205469746c650a2020202073656374696f6e3a204e6f7465730a20202020706c6163653a203232332038302034362032310a20206865616c733a0a20202d20656c656d656e743a20300a20202020776f7264733a20746865202253617665206368616e6765732220627574746f6e0a2020202073636f72653a20312e300a202020206d617267696e3a20302e36350a2020202062793a2072756c65730a20202020726f756e643a20310a20202020746f3a0a202020202020726f6c653a20627574746f6e0a2020202020206e616d65733a0a2020202020202d2053617665206368616e6765730a2020202020207461673a20627574746f6e0a202020202020747970653a207375626d69740a20202020202069643a206b6565700a202020202020706167653a202f6e6f74652e68746d6c0a2020202020207375626d6974733a202f6e6f74652e68746d6c0a2020202020206265666f72653a205469746c650a20202020202073656374696f6e3a204e6f7465730a202020202020706c6163653a20323233203830203130302032310a2d20737465703a20492073656520224e6f7465206b657074220a2020616374696f6e3a207665726966790a202077686f6c653a20747275650a');
INSERT INTO public.files VALUES ('stored', 'recording', 'planned', '\x23205772697474656e2062792052657072697365207768656e207468652074657374207061737365732e20436f6d6d69742069743b2064656c65746520697420746f207265636f726420616761696e2e0a76657273696f6e3a20310a73746570733a0a2d20737465703a2049206f70656e20222f636172742e68746d6c220a2020616374696f6e3a206f70656e0a2d20737465703a20492072656d6f766520746865206f616b20747261792066726f6d2074686520636172740a2020616374696f6e3a206d6f64656c0a2020706c616e3a0a20202d20737465703a204920636c69636b20746865202252656d6f76652220627574746f6e20696e2074686520726f7720224f616b2074726179220a20202020616374696f6e3a20636c69636b0a20202020656c656d656e74733a0a202020202d20726f6c653a20627574746f6e0a2020202020206e616d65733a0a2020202020202d2052656d6f76650a2020202020207461673a20627574746f6e0a202020202020747970653a207375626d69740a202020202020706167653a202f636172742e68746d6c0a2020202020206c69737465643a20747275650a2020202020206265666f72653a202431320a20202020202061667465723a2050696e6520626f776c0a202020202020726f773a204f616b20747261790a20202020202073656374696f6e3a20436172740a202020202020706c6163653a203130372038332036362032310a2d20737465703a20492073656520224f616b20747261792072656d6f766564220a2020616374696f6e3a207665726966790a202077686f6c653a20747275650a');
INSERT INTO public.files VALUES ('stored', 'recording', 'secret', '\x23205772697474656e2062792052657072697365207768656e207468652074657374207061737365732e20436f6d6d69742069743b2064656c65746520697420746f207265636f726420616761696e2e0a76657273696f6e3a20310a73746570733a0a2d20737465703a2049206f70656e20222f646f6f722e68746d6c220a2020616374696f6e3a206f70656e0a2d20737465703a2049207479706520227b7b7365637265742e70617373776f72647d7d2220696e746f202250617373776f7264220a2020616374696f6e3a20747970650a2020656c656d656e74733a0a20202d20726f6c653a2074657874626f780a202020206e616d65733a0a202020202d2050617373776f72640a202020207461673a20696e7075740a20202020747970653a2070617373776f72640a2020202069643a20776f72640a20202020706167653a202f646f6f722e68746d6c0a202020206265666f72653a2050617373776f72640a2020202061667465723a20456e7465720a20202020706c6163653a2037332038203137372032310a2d20737465703a204920636c69636b2022456e746572220a2020616374696f6e3a20636c69636b0a2020656c656d656e74733a0a20202d20726f6c653a20627574746f6e0a202020206e616d65733a0a202020202d20456e7465720a202020207461673a20627574746f6e0a20202020747970653a207375626d69740a20202020706167653a202f646f6f722e68746d6c0a202020206265666f72653a2050617373776f72640a20202020706c6163653a2032353420382034382032310a2d20737465703a204920736565202257656c636f6d65220a2020616374696f6e3a207665726966790a202077686f6c653a20747275650a');
INSERT INTO public.files VALUES ('stored', 'recording', 'taught', '\x23205772697474656e2062792052657072697365207768656e207468652074657374207061737365732e20436f6d6d69742069743b2064656c65746520697420746f207265636f726420616761696e2e0a76657273696f6e3a20310a73746570733a0a2d20737465703a2049206f70656e20222f6c6174652e68746d6c220a2020616374696f6e3a206f70656e0a2d20737465703a20492073656520225265706f7274207265616479220a2020616374696f6e3a207665726966790a202077686f6c653a20747275650a');
INSERT INTO public.files VALUES ('stored', 'recording', 'weak', '\x23205772697474656e2062792052657072697365207768656e207468652074657374207061737365732e20436f6d6d69742069743b2064656c65746520697420746f207265636f726420616761696e2e0a76657273696f6e3a20310a73746570733a0a2d20737465703a2049206f70656e20222f636172742e68746d6c220a2020616374696f6e3a206f70656e0a2d20737465703a204920636c69636b202252656d6f76652220696e2074686520726f77202250696e6520626f776c220a2020616374696f6e3a20636c69636b0a2020656c656d656e74733a0a20202d20726f6c653a20627574746f6e0a202020206e616d65733a0a202020202d2052656d6f76650a202020207461673a20627574746f6e0a20202020747970653a207375626d69740a20202020706167653a202f636172742e68746d6c0a202020206c69737465643a20747275650a202020206265666f72653a2024390a20202020726f773a2050696e6520626f776c0a2020202073656374696f6e3a20436172740a20202020706c6163653a20313037203130382036362032310a2d20737465703a204920736565202243617274220a2020616374696f6e3a207665726966790a202077686f6c653a20747275650a');
INSERT INTO public.journal VALUES (1, '20270102-073819-4bdrfl', 1798875499056, '{"opened":{"project":"stored","base_url":"http://127.0.0.1:17391","pool":{"browser":"chromium","labels":[]},"owner":null,"traceparent":"00-a2d5b0ad74213ac47af3f7efaff16c1c-c7095bc7ab22105f-01","reruns":true,"is_stored":true,"branch_key":"","is_seeded":false,"deadline_ms":14400000,"tests":[{"id":"crash","chain":200,"bytes":0},{"id":"gone","chain":200,"bytes":0},{"id":"healed","chain":300,"bytes":0},{"id":"no-row","chain":200,"bytes":0},{"id":"planned","chain":300,"bytes":0},{"id":"secret","chain":400,"bytes":0},{"id":"taught","chain":200,"bytes":0},{"id":"twice","chain":200,"bytes":0},{"id":"weak","chain":300,"bytes":0}]}}');
INSERT INTO public.journal VALUES (2, '20270102-073819-4bdrfl', 1798875499056, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.1","test":"secret","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (3, '20270102-073819-4bdrfl', 1798875499056, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.2","test":"healed","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (4, '20270102-073819-4bdrfl', 1798875499265, '{"stepped":{"attempt":"20270102-073819-4bdrfl.1","first":1,"last":4,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (5, '20270102-073819-4bdrfl', 1798875499265, '{"ended":{"attempt":"20270102-073819-4bdrfl.1","test":"secret","status":"passed","reason":null}}');
INSERT INTO public.journal VALUES (6, '20270102-073819-4bdrfl', 1798875499265, '{"stepped":{"attempt":"20270102-073819-4bdrfl.2","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (7, '20270102-073819-4bdrfl', 1798875499265, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.3","test":"planned","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (8, '20270102-073819-4bdrfl', 1798875499331, '{"stepped":{"attempt":"20270102-073819-4bdrfl.2","first":2,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (9, '20270102-073819-4bdrfl', 1798875499331, '{"ended":{"attempt":"20270102-073819-4bdrfl.2","test":"healed","status":"passed","reason":null}}');
INSERT INTO public.journal VALUES (10, '20270102-073819-4bdrfl', 1798875499331, '{"stepped":{"attempt":"20270102-073819-4bdrfl.3","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (11, '20270102-073819-4bdrfl', 1798875499331, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.4","test":"weak","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (12, '20270102-073819-4bdrfl', 1798875499385, '{"stepped":{"attempt":"20270102-073819-4bdrfl.3","first":2,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (13, '20270102-073819-4bdrfl', 1798875499385, '{"ended":{"attempt":"20270102-073819-4bdrfl.3","test":"planned","status":"passed","reason":null}}');
INSERT INTO public.journal VALUES (14, '20270102-073819-4bdrfl', 1798875499385, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.5","test":"crash","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (15, '20270102-073819-4bdrfl', 1798875499438, '{"stepped":{"attempt":"20270102-073819-4bdrfl.4","first":1,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (16, '20270102-073819-4bdrfl', 1798875499438, '{"ended":{"attempt":"20270102-073819-4bdrfl.4","test":"weak","status":"passed","reason":null}}');
INSERT INTO public.journal VALUES (17, '20270102-073819-4bdrfl', 1798875499438, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.6","test":"gone","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (18, '20270102-073819-4bdrfl', 1798875499689, '{"stepped":{"attempt":"20270102-073819-4bdrfl.5","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (19, '20270102-073819-4bdrfl', 1798875499689, '{"stepped":{"attempt":"20270102-073819-4bdrfl.6","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (20, '20270102-073819-4bdrfl', 1798875500568, '{"stepped":{"attempt":"20270102-073819-4bdrfl.5","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/crash\"","action":"open","words":["/crash"],"check":"","password":null,"listed":false,"path":"/crash","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/crash","kind":"document","status":500,"error":null,"at":1798875499423,"duration_ms":23}],"errors":[]},{"text":"I see \"Orders\"","action":"verify","words":["Orders"],"check":"text","password":null,"listed":false,"path":"/crash","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO public.journal VALUES (21, '20270102-073819-4bdrfl', 1798875500585, '{"ended":{"attempt":"20270102-073819-4bdrfl.5","test":"crash","status":"failed","reason":null}}');
INSERT INTO public.journal VALUES (22, '20270102-073819-4bdrfl', 1798875500585, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.7","test":"no-row","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (23, '20270102-073819-4bdrfl', 1798875500637, '{"stepped":{"attempt":"20270102-073819-4bdrfl.6","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875499482,"duration_ms":19}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO public.journal VALUES (24, '20270102-073819-4bdrfl', 1798875500652, '{"ended":{"attempt":"20270102-073819-4bdrfl.6","test":"gone","status":"failed","reason":null}}');
INSERT INTO public.journal VALUES (25, '20270102-073819-4bdrfl', 1798875500652, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.8","test":"taught","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (26, '20270102-073819-4bdrfl', 1798875500743, '{"stepped":{"attempt":"20270102-073819-4bdrfl.7","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (27, '20270102-073819-4bdrfl', 1798875500743, '{"stepped":{"attempt":"20270102-073819-4bdrfl.8","first":1,"last":2,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (28, '20270102-073819-4bdrfl', 1798875500743, '{"ended":{"attempt":"20270102-073819-4bdrfl.8","test":"taught","status":"passed","reason":null}}');
INSERT INTO public.journal VALUES (29, '20270102-073819-4bdrfl', 1798875500743, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.9","test":"twice","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (30, '20270102-073819-4bdrfl', 1798875500994, '{"stepped":{"attempt":"20270102-073819-4bdrfl.9","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (34, '20270102-073819-4bdrfl', 1798875501866, '{"ended":{"attempt":"20270102-073819-4bdrfl.9","test":"twice","status":"failed","reason":null}}');
INSERT INTO public.journal VALUES (35, '20270102-073819-4bdrfl', 1798875501866, '"reviewing"');
INSERT INTO public.journal VALUES (36, '20270102-073819-4bdrfl', 1798875501882, '{"round":{"gone":{"hypothesis":"the page may only have been late","alone":false,"strong":false,"tainted_check":null},"no-row":{"hypothesis":"the page may only have been late","alone":false,"strong":false,"tainted_check":null},"twice":{"hypothesis":"the page may only have been late","alone":false,"strong":false,"tainted_check":null}}}');
INSERT INTO public.journal VALUES (31, '20270102-073819-4bdrfl', 1798875501703, '{"stepped":{"attempt":"20270102-073819-4bdrfl.7","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875500605,"duration_ms":42}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO public.journal VALUES (32, '20270102-073819-4bdrfl', 1798875501703, '{"ended":{"attempt":"20270102-073819-4bdrfl.7","test":"no-row","status":"failed","reason":null}}');
INSERT INTO public.journal VALUES (39, '20270102-073819-4bdrfl', 1798875502143, '{"stepped":{"attempt":"20270102-073819-4bdrfl.10","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (40, '20270102-073819-4bdrfl', 1798875502143, '{"stepped":{"attempt":"20270102-073819-4bdrfl.11","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (42, '20270102-073819-4bdrfl', 1798875502999, '{"ended":{"attempt":"20270102-073819-4bdrfl.10","test":"gone","status":"failed","reason":null}}');
INSERT INTO public.journal VALUES (43, '20270102-073819-4bdrfl', 1798875502999, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.12","test":"twice","node":"/600c4a0add294b35"},"hypothesis":"the page may only have been late"}}');
INSERT INTO public.journal VALUES (46, '20270102-073819-4bdrfl', 1798875503086, '{"ended":{"attempt":"20270102-073819-4bdrfl.11","test":"no-row","status":"failed","reason":null}}');
INSERT INTO public.journal VALUES (50, '20270102-073819-4bdrfl', 1798875504169, '"closed"');
INSERT INTO public.journal VALUES (33, '20270102-073819-4bdrfl', 1798875501850, '{"stepped":{"attempt":"20270102-073819-4bdrfl.9","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875500760,"duration_ms":16}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO public.journal VALUES (37, '20270102-073819-4bdrfl', 1798875501882, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.10","test":"gone","node":"/600c4a0add294b35"},"hypothesis":"the page may only have been late"}}');
INSERT INTO public.journal VALUES (38, '20270102-073819-4bdrfl', 1798875501882, '{"started":{"booking":{"attempt":"20270102-073819-4bdrfl.11","test":"no-row","node":"/600c4a0add294b35"},"hypothesis":"the page may only have been late"}}');
INSERT INTO public.journal VALUES (41, '20270102-073819-4bdrfl', 1798875502983, '{"stepped":{"attempt":"20270102-073819-4bdrfl.10","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875501898,"duration_ms":31}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO public.journal VALUES (44, '20270102-073819-4bdrfl', 1798875503070, '{"stepped":{"attempt":"20270102-073819-4bdrfl.11","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875501964,"duration_ms":14}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO public.journal VALUES (45, '20270102-073819-4bdrfl', 1798875503070, '{"stepped":{"attempt":"20270102-073819-4bdrfl.12","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (47, '20270102-073819-4bdrfl', 1798875504134, '{"stepped":{"attempt":"20270102-073819-4bdrfl.12","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875503014,"duration_ms":34}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO public.journal VALUES (51, '20270102-073824-enlkrf', 1798875504364, '{"opened":{"project":"stored","base_url":"http://127.0.0.1:17391","pool":{"browser":"chromium","labels":[]},"owner":null,"traceparent":"00-4e4019ac590755d1e9cc83a44a7f3ae2-d08625b7cd48c335-01","reruns":true,"is_stored":true,"branch_key":"SHOP-7","is_seeded":false,"deadline_ms":14400000,"tests":[{"id":"weak","chain":107,"bytes":0}]}}');
INSERT INTO public.journal VALUES (52, '20270102-073824-enlkrf', 1798875504364, '{"started":{"booking":{"attempt":"20270102-073824-enlkrf.1","test":"weak","node":"/600c4a0add294b35"},"hypothesis":null}}');
INSERT INTO public.journal VALUES (53, '20270102-073824-enlkrf', 1798875504440, '{"stepped":{"attempt":"20270102-073824-enlkrf.1","first":1,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO public.journal VALUES (54, '20270102-073824-enlkrf', 1798875504440, '{"recorded":{"test":"weak","content":"# Written by Reprise when the test passes. Commit it; delete it to record again.\nversion: 1\nsteps:\n- step: I open \"/cart.html\"\n  action: open\n- step: I click \"Remove\" in the row \"Pine bowl\"\n  action: click\n  elements:\n  - role: button\n    names:\n    - Remove\n    tag: button\n    type: submit\n    page: /cart.html\n    listed: true\n    before: $9\n    row: Pine bowl\n    section: Cart\n    place: 107 108 66 21\n- step: I see \"Pine bowl removed\"\n  action: verify\n  whole: true\n"}}');
INSERT INTO public.journal VALUES (55, '20270102-073824-enlkrf', 1798875504440, '{"ended":{"attempt":"20270102-073824-enlkrf.1","test":"weak","status":"passed","reason":null}}');
INSERT INTO public.journal VALUES (56, '20270102-073824-enlkrf', 1798875504440, '"reviewing"');
INSERT INTO public.journal VALUES (48, '20270102-073819-4bdrfl', 1798875504149, '{"ended":{"attempt":"20270102-073819-4bdrfl.12","test":"twice","status":"failed","reason":null}}');
INSERT INTO public.journal VALUES (49, '20270102-073819-4bdrfl', 1798875504149, '"reviewing"');
INSERT INTO public.journal VALUES (57, '20270102-073824-enlkrf', 1798875504456, '"closed"');
INSERT INTO public.listings VALUES ('20270102-073819-4bdrfl', 'stored', 'local', 'broken', '20270102-073819-4bdrfl 1 issue to fix, 2 tests blocked by setup, 1 test to update main b2', 1798875499039, '{"id":"20270102-073819-4bdrfl","project":"stored","environment":"local","standing":"broken","headline":"1 issue to fix, 2 tests blocked by setup, 1 test to update","plan":null,"branch":"main","commit":"b2","started_at":1798875499039,"duration_ms":5130,"counts":{"passed":5,"failed":4},"healed":1,"accepted":0,"noted":["healed"]}');
INSERT INTO public.listings VALUES ('20270102-073824-enlkrf', 'stored', 'local', 'verified', '20270102-073824-enlkrf 1 test passed shop-7 c3', 1798875504344, '{"id":"20270102-073824-enlkrf","project":"stored","environment":"local","standing":"verified","headline":"1 test passed","plan":null,"branch":"SHOP-7","commit":"c3","started_at":1798875504344,"duration_ms":112,"counts":{"passed":1},"healed":0,"accepted":0,"noted":[]}');
INSERT INTO public.migrations VALUES (1);
INSERT INTO public.migrations VALUES (2);
INSERT INTO public.migrations VALUES (3);
INSERT INTO public.outlines VALUES ('stored', '', 'crash', '{"version":1,"digest":"ac2880a38a3c8eaaf241","about":{"name":"crash","file":"crash.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[{"step":2,"text":"I see \"Orders\"","subject":"the page''s text","scopes":[],"expected":"Orders","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/crash\""]],"targets":0,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', '', 'gone', '{"version":1,"digest":"cbef65602382ab0e5add","about":{"name":"gone","file":"gone.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[{"step":2,"text":"I see \"Archive\"","subject":"the page''s text","scopes":[],"expected":"Archive","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/old-page\""]],"targets":0,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', '', 'healed', '{"version":1,"digest":"73cee4c9673d1e9bfe9b","about":{"name":"healed","file":"healed.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Note kept\"","subject":"the page''s text","scopes":[],"expected":"Note kept","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/note.html\""],[2,"I click the \"Save\" button"]],"targets":1,"fragile":[[2,"a heal that nobody has accepted"]]}');
INSERT INTO public.outlines VALUES ('stored', '', 'no-row', '{"version":1,"digest":"371674fd8126047be104","about":{"name":"no-row","file":"no-row.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\" in the row \"Elm stool\""]],"targets":1,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', '', 'planned', '{"version":1,"digest":"82634649fbac9714a2d3","about":{"name":"planned","file":"planned.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Oak tray removed\"","subject":"the page''s text","scopes":[],"expected":"Oak tray removed","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/cart.html\""],[2,"I remove the oak tray from the cart"]],"targets":0,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', '', 'secret', '{"version":1,"digest":"27286e14d89fc1b0f0ae","about":{"name":"secret","file":"secret.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":4,"text":"I see \"Welcome\"","subject":"the page''s text","scopes":[],"expected":"Welcome","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/door.html\""],[2,"I type \"{{secret.password}}\" into \"Password\""],[3,"I click \"Enter\""]],"targets":2,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', '', 'taught', '{"version":1,"digest":"43e7c722a75f6dc38b2f","about":{"name":"taught","file":"taught.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":2,"text":"I see \"Report ready\"","subject":"the page''s text","scopes":[],"expected":"Report ready","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/late.html\""]],"targets":0,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', '', 'twice', '{"version":1,"digest":"9070b5ee8badea456f7b","about":{"name":"twice","file":"twice.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\""]],"targets":1,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', '', 'weak', '{"version":1,"digest":"34a660681113ad3c29d6","about":{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Cart\"","subject":"the page''s text","scopes":[],"expected":"Cart","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\" in the row \"Pine bowl\""]],"targets":1,"fragile":[]}');
INSERT INTO public.outlines VALUES ('stored', 'SHOP-7', 'weak', '{"version":1,"digest":"633b437a25bf764c393e","about":{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Pine bowl removed\"","subject":"the page''s text","scopes":[],"expected":"Pine bowl removed","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\" in the row \"Pine bowl\""]],"targets":1,"fragile":[]}');
INSERT INTO public.passes VALUES ('stored', 'SHOP-7', 'weak', '424c0ea4f073e078ebd7', '20270102-073824-enlkrf');
INSERT INTO public.proposals VALUES ('f40rog05dk', 'gone.test.yaml', '{"base":"3a22f9a1c5d382d4bd48","version":"f4e465c05a754db96f31","by":"admin","at":1798875504301,"branch":"SHOP-7","note":"","decision":null}', '\x746167733a205b7265645d0a73746570733a0a20202d2049206f70656e20222f636172742e68746d6c220a20202d204920736565202241726368697665220a');
INSERT INTO public.proposals VALUES ('f40rog05dk', 'weak.test.yaml', '{"base":"d84728fb225b0e205426","version":"182c8ee09c1cccf23e97","by":"admin","at":1798875504301,"branch":"SHOP-7","note":"","decision":{"accepted":true,"recordings":{"recordings/weak.recording.yaml":"5f622b5e1652a16c63be"},"by":"admin","at":1798875504564}}', '\x746167733a205b677265656e5d0a73746570733a0a20202d2049206f70656e20222f636172742e68746d6c220a20202d204920636c69636b202252656d6f76652220696e2074686520726f77202250696e6520626f776c220a20202d204920736565202250696e6520626f776c2072656d6f766564220a');
INSERT INTO public.results VALUES ('stored
local
chromium', 'crash', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.5', 'b2', 'main', 'product_bug mismatch 2 I see "Orders"
GET /crash', 0, 'could not see "Orders"', '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'gone', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.10', 'b2', 'main', 'outdated_test mismatch 2 I see "Archive"
/old-page', 0, 'could not see "Archive"', '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'healed', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.2', 'b2', 'main', NULL, 0, NULL, '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'no-row', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.11', 'b2', 'main', 'test_data no_scope 2 I click "Remove" in the row "Elm stool"
the row "Elm stool"', 0, 'could not find the row "Elm stool" to look in', '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'planned', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.3', 'b2', 'main', NULL, 0, NULL, '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'secret', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.1', 'b2', 'main', NULL, 0, NULL, '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'taught', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.8', 'b2', 'main', NULL, 0, NULL, '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'twice', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.12', 'b2', 'main', 'test_data ambiguous 2 I click "Remove"
I click "Remove" on /cart.html', 0, '"Remove" is ambiguous, as it names 2 elements: (1) the "Remove" button in the row "Oak tray", (2) the "Remove" button in the row "Pine bowl". Add a scope such as `in the row "…"`, or say `the first`', '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'weak', 1798875499039, '20270102-073819-4bdrfl', '20270102-073819-4bdrfl.4', 'b2', 'main', NULL, 0, NULL, '');
INSERT INTO public.results VALUES ('stored
local
chromium', 'weak', 1798875504344, '20270102-073824-enlkrf', '20270102-073824-enlkrf.1', 'c3', 'SHOP-7', NULL, 0, NULL, 'SHOP-7');
INSERT INTO public.runs VALUES ('20270102-073819-4bdrfl', 'stored', 'local', 'http://127.0.0.1:17391', 'chromium', '', 'finished', NULL, 'b2', '{"commit":"b2","branch":"main","base_branch":null,"pr":null,"triggered_by":"ann","deployment":null,"purpose":null,"plan":null,"gated":false,"stored":true}', '{"verdict":"broken","headline":"1 issue to fix, 2 tests blocked by setup, 1 test to update","summary":"5 of 9 tests passed. The review used 3 reruns.","findings":[{"section":"issues","diagnosis":{"test":"crash","cause":"product_bug","confidence":"high","summary":"GET /crash answered 500","evidence":["GET /crash answered 500","step 2 has not passed here before"],"suggestion":null,"key":"GET /crash"},"tests":["crash"],"intermittent":false,"shown_at":[1,2]},{"section":"setup","diagnosis":{"test":"no-row","cause":"test_data","confidence":"medium","summary":"the data that the test needs is not there: could not find the row \"Elm stool\" to look in","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"restore it, or let the test create it","key":"the row \"Elm stool\""},"tests":["no-row"],"intermittent":false,"shown_at":[2,2]},{"section":"setup","diagnosis":{"test":"twice","cause":"test_data","confidence":"medium","summary":"the data is there twice: \"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"remove the duplicate, or use {{unique}}","key":"I click \"Remove\" on /cart.html"},"tests":["twice"],"intermittent":false,"shown_at":[2,2]},{"section":"tests_to_update","diagnosis":{"test":"gone","cause":"outdated_test","confidence":"medium","summary":"the page is gone: GET /old-page answered 404","evidence":["GET /old-page answered 404","step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"open the page''s new address","key":"/old-page"},"tests":["gone"],"intermittent":false,"shown_at":[2,2]}],"diagnoses":[{"test":"crash","cause":"product_bug","confidence":"high","summary":"GET /crash answered 500","evidence":["GET /crash answered 500","step 2 has not passed here before"],"suggestion":null,"key":"GET /crash"},{"test":"gone","cause":"outdated_test","confidence":"medium","summary":"the page is gone: GET /old-page answered 404","evidence":["GET /old-page answered 404","step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"open the page''s new address","key":"/old-page"},{"test":"no-row","cause":"test_data","confidence":"medium","summary":"the data that the test needs is not there: could not find the row \"Elm stool\" to look in","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"restore it, or let the test create it","key":"the row \"Elm stool\""},{"test":"twice","cause":"test_data","confidence":"medium","summary":"the data is there twice: \"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"remove the duplicate, or use {{unique}}","key":"I click \"Remove\" on /cart.html"}],"regressions":[],"excused":[],"weak":["weak"],"usage":{"calls":0,"tokens":0,"cost":null}}', 1798875499039, 1798875504169, 'a2d5b0ad74213ac47af3f7efaff16c1c', 'd9c0ea2ab1b425470cd334bdbc59c2d5', '5bbfec35bf21329ef93b1c1576c634346dfc191a66b7a8eb911c98f2fa7732eb', 0);
INSERT INTO public.runs VALUES ('20270102-073824-enlkrf', 'stored', 'local', 'http://127.0.0.1:17391', 'chromium', '', 'finished', NULL, 'c3', '{"commit":"c3","branch":"SHOP-7","base_branch":null,"pr":null,"triggered_by":"ann","deployment":null,"purpose":null,"plan":null,"gated":false,"stored":true,"proposals":"e59f5af1704d3695f0a2"}', '{"verdict":"verified","headline":"1 test passed","summary":"1 of 1 test passed.","findings":[],"diagnoses":[],"regressions":[],"excused":[],"usage":{"calls":0,"tokens":0,"cost":null}}', 1798875504344, 1798875504456, '4e4019ac590755d1e9cc83a44a7f3ae2', 'f33cbaef627d1ba85b329579e3c0ca69', '707dad540ed69983f8d31ae5fd57f5547ff30e2c77c5adcd67b2f86b49d1c1ac', 0);
INSERT INTO public.schedules VALUES ('stored', 'leap-day', 1835416800000, '{"project":"stored","name":"leap-day","cron":"0 6 29 2 *","zone":"UTC","plan":null,"environment":null,"due_at":1835416800000,"last_run":null,"error":null}');
INSERT INTO public.secrets VALUES ('stored', 'DOOR_PASSWORD', '\x82d2c7d18d623476228ec9c990bd454456189e19003a08afeafbc68f391f9c6b86ec6d1d11243ce326d501');
INSERT INTO public.settings VALUES ('fleet', 'r9h1shi4');
INSERT INTO public.settings VALUES ('key', '02df3da24a0ffbf9ce3451fc12d7e48bed22d5f242ef4811794ab64b01');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.1', 1, '{"number":1,"text":"I open \"/door.html\"","place":{"file":"secret.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":18,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/1-1.html"}', '{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/door.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875499203,"duration_ms":12}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.1', 2, '{"number":2,"text":"I type \"{{secret.password}}\" into \"Password\"","place":{"file":"secret.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":15,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/1-2.html"}', '{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Password\" field","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":true}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.1', 3, '{"number":3,"text":"I click \"Enter\"","place":{"file":"secret.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":8,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/1-3.html"}', '{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Enter\" button","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.1', 4, '{"number":4,"text":"I see \"Welcome\"","place":{"file":"secret.test.yaml","line":6,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/1-3.html"}', '{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Welcome","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/door.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/door.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[9,"Welcome"]],"wholes":[[8,"Welcome"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.2', 1, '{"number":1,"text":"I open \"/note.html\"","place":{"file":"healed.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":59,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/2-1.html"}', '{"url":"http://127.0.0.1:17391/note.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/note.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875499171,"duration_ms":38}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.2', 2, '{"number":2,"text":"I click the \"Save\" button","place":{"file":"healed.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"heal","failure":null,"note":null,"heals":[{"from":"the \"Save\" button","to":"the \"Save changes\" button","score":1.0,"margin":0.65,"by":"rules"}],"given":[{"heal":"Save changes"}],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":78,"picture":"evidence/20270102-073819-4bdrfl/2-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/2-2.html"}', '{"url":"http://127.0.0.1:17391/note.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Save changes\" button in the \"Notes\" section","why":"the step''s words name nothing, and the recorded element has become this","by":"heal","confidence":"medium","frame":[],"runners_up":[],"secret":false}],"checks":[],"heals":[{"recorded":{"role":"button","names":["Save"],"tag":"button","type":"submit","id":"keep","page":"/note.html","submits":"/note.html","before":"Title","section":"Notes","place":"223 80 46 21"},"controls":[{"node":2159121516199937,"at":[9],"end":10,"role":"button","tag":"button","input_type":"submit","href":"","names":[{"source":"text","text":"Save changes"}],"text":"Save changes","values":[],"options":[],"button_like":false,"invalid":false,"editable":false,"disabled":false,"checked":null,"blocked":false,"icon":false,"secret":false,"hints":"","signals":{"id":"keep","page":"/note.html","submits":"/note.html","before":"Title","section":"Notes","place":"223 80 100 21"}}]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.2', 3, '{"number":3,"text":"I see \"Note kept\"","place":{"file":"healed.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":3,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/2-2.html"}', '{"url":"http://127.0.0.1:17391/note.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Note kept","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/note.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/note.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[12,"Note kept"]],"wholes":[[11,"Note kept"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.3', 1, '{"number":1,"text":"I open \"/cart.html\"","place":{"file":"planned.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":26,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/3-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875499287,"duration_ms":15}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.3', 2, '{"number":2,"text":"I remove the oak tray from the cart","place":{"file":"planned.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":"I click the \"Remove\" button in the row \"Oak tray\"","heals":[],"given":[{"plan":"5d9f7ac167"}],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":45,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/3-2.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Remove\" button","why":"the step''s words name it, and it is as recorded","by":"model","confidence":"medium","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.3', 3, '{"number":3,"text":"I see \"Oak tray removed\"","place":{"file":"planned.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":2,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/3-2.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Oak tray removed","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[24,"Oak tray removed"]],"wholes":[[23,"Oak tray removed"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.7', 1, '{"number":1,"text":"I open \"/cart.html\"","place":{"file":"no-row.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":54,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/7-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875500605,"duration_ms":42}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.8', 1, '{"number":1,"text":"I open \"/late.html\"","place":{"file":"taught.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":32,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/8-1.html"}', '{"url":"http://127.0.0.1:17391/late.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/late.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875500669,"duration_ms":27}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.8', 2, '{"number":2,"text":"I see \"Report ready\"","place":{"file":"taught.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":"first, by a lesson: I click \"Prepare\"","heals":[],"given":[{"lesson":"2d78092b10"}],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":31,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/8-1.html"}', '{"url":"http://127.0.0.1:17391/late.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Prepare\" button","why":"the step''s words name it","by":"words","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[{"check":{"text":{"text":"Report ready","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/late.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/late.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[6,"Report ready"]],"wholes":[[5,"Report ready"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.9', 2, '{"number":2,"text":"I click \"Remove\"","place":{"file":"twice.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"ambiguous","message":"\"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","expected":null,"actual":null,"nearest":[]},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1015,"picture":"evidence/20270102-073819-4bdrfl/9-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/9-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.4', 1, '{"number":1,"text":"I open \"/cart.html\"","place":{"file":"weak.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":31,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/4-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875499351,"duration_ms":24}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.4', 2, '{"number":2,"text":"I click \"Remove\" in the row \"Pine bowl\"","place":{"file":"weak.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":44,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/4-2.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Remove\" button","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.4', 3, '{"number":3,"text":"I see \"Cart\"","place":{"file":"weak.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":2,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/4-2.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Cart","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[4,"Cart"]],"wholes":[[3,"Cart"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[4,"Cart"]],"wholes":[[3,"Cart"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.5', 1, '{"number":1,"text":"I open \"/crash\"","place":{"file":"crash.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":49,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/5-1.html"}', '{"url":"http://127.0.0.1:17391/crash","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/crash","kind":"document","status":500,"error":null,"stubbed":false,"started_at":1798875499423,"duration_ms":23}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.6', 1, '{"number":1,"text":"I open \"/old-page\"","place":{"file":"gone.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":25,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/6-1.html"}', '{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/old-page","kind":"document","status":404,"error":null,"stubbed":false,"started_at":1798875499482,"duration_ms":19}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.5', 2, '{"number":2,"text":"I see \"Orders\"","place":{"file":"crash.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"mismatch","message":"could not see \"Orders\"","expected":"\"Orders\"","actual":"no such visible text","nearest":["the \"Sorry\" heading"],"signature":"6e1db9f628"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1058,"picture":"evidence/20270102-073819-4bdrfl/5-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/5-1.html"}', '{"url":"http://127.0.0.1:17391/crash","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Orders","scopes":[],"present":true}},"before":null,"after":{"url":"http://127.0.0.1:17391/crash","title":"","language":"","http_status":500,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.6', 2, '{"number":2,"text":"I see \"Archive\"","place":{"file":"gone.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"mismatch","message":"could not see \"Archive\"","expected":"\"Archive\"","actual":"no such visible text","nearest":["the \"Sorry\" heading"],"signature":"451258e656"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1063,"picture":"evidence/20270102-073819-4bdrfl/6-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/6-1.html"}', '{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Archive","scopes":[],"present":true}},"before":null,"after":{"url":"http://127.0.0.1:17391/old-page","title":"","language":"","http_status":404,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.9', 1, '{"number":1,"text":"I open \"/cart.html\"","place":{"file":"twice.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":33,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/9-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875500760,"duration_ms":16}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.7', 2, '{"number":2,"text":"I click \"Remove\" in the row \"Elm stool\"","place":{"file":"no-row.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"no_scope","message":"could not find the row \"Elm stool\" to look in","expected":"the row \"Elm stool\"","actual":"nothing visible has that name","nearest":["the text \"Pine bowl\"","the \"Remove\" button","the text \"Oak tray\"","the \"Cart\" heading"],"signature":"5d4e998f35"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1009,"picture":"evidence/20270102-073819-4bdrfl/7-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/7-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.10', 1, '{"number":1,"text":"I open \"/old-page\"","place":{"file":"gone.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":44,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/10-1.html"}', '{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/old-page","kind":"document","status":404,"error":null,"stubbed":false,"started_at":1798875501898,"duration_ms":31}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.11', 1, '{"number":1,"text":"I open \"/cart.html\"","place":{"file":"no-row.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":21,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/11-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875501964,"duration_ms":14}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.10', 2, '{"number":2,"text":"I see \"Archive\"","place":{"file":"gone.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"mismatch","message":"could not see \"Archive\"","expected":"\"Archive\"","actual":"no such visible text","nearest":["the \"Sorry\" heading"],"signature":"451258e656"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1016,"picture":"evidence/20270102-073819-4bdrfl/10-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/10-1.html"}', '{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Archive","scopes":[],"present":true}},"before":null,"after":{"url":"http://127.0.0.1:17391/old-page","title":"","language":"","http_status":404,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.11', 2, '{"number":2,"text":"I click \"Remove\" in the row \"Elm stool\"","place":{"file":"no-row.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"no_scope","message":"could not find the row \"Elm stool\" to look in","expected":"the row \"Elm stool\"","actual":"nothing visible has that name","nearest":["the text \"Pine bowl\"","the \"Remove\" button","the text \"Oak tray\"","the \"Cart\" heading"],"signature":"5d4e998f35"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1008,"picture":"evidence/20270102-073819-4bdrfl/11-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/11-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.12', 1, '{"number":1,"text":"I open \"/cart.html\"","place":{"file":"twice.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":48,"picture":null,"snapshot":"evidence/20270102-073819-4bdrfl/12-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875503014,"duration_ms":34}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073819-4bdrfl.12', 2, '{"number":2,"text":"I click \"Remove\"","place":{"file":"twice.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"ambiguous","message":"\"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","expected":null,"actual":null,"nearest":[]},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1041,"picture":"evidence/20270102-073819-4bdrfl/12-2.jpg","snapshot":"evidence/20270102-073819-4bdrfl/12-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073824-enlkrf.1', 1, '{"number":1,"text":"I open \"/cart.html\"","place":{"file":"weak.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":31,"picture":null,"snapshot":"evidence/20270102-073824-enlkrf/1-1.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875504380,"duration_ms":22}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073824-enlkrf.1', 2, '{"number":2,"text":"I click \"Remove\" in the row \"Pine bowl\"","place":{"file":"weak.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":20,"picture":null,"snapshot":"evidence/20270102-073824-enlkrf/1-2.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Remove\" button","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.steps VALUES ('20270102-073824-enlkrf.1', 3, '{"number":3,"text":"I see \"Pine bowl removed\"","place":{"file":"weak.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1,"picture":null,"snapshot":"evidence/20270102-073824-enlkrf/1-2.html"}', '{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Pine bowl removed","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[24,"Pine bowl removed"]],"wholes":[[23,"Pine bowl removed"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'secret', '{"name":"secret","file":"secret.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"27286e14d89fc1b0f0ae"}', 'passed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'healed', '{"name":"healed","file":"healed.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"73cee4c9673d1e9bfe9b"}', 'passed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'planned', '{"name":"planned","file":"planned.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"82634649fbac9714a2d3"}', 'passed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'weak', '{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"34a660681113ad3c29d6"}', 'passed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'crash', '{"name":"crash","file":"crash.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"ac2880a38a3c8eaaf241"}', 'failed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'taught', '{"name":"taught","file":"taught.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"43e7c722a75f6dc38b2f"}', 'passed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'gone', '{"name":"gone","file":"gone.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"cbef65602382ab0e5add"}', 'failed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'no-row', '{"name":"no-row","file":"no-row.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"371674fd8126047be104"}', 'failed', NULL);
INSERT INTO public.tests VALUES ('20270102-073819-4bdrfl', 'twice', '{"name":"twice","file":"twice.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"9070b5ee8badea456f7b"}', 'failed', NULL);
INSERT INTO public.tests VALUES ('20270102-073824-enlkrf', 'weak', '{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}', '{"login":null,"needs":[],"never_rerun":false,"digest":"633b437a25bf764c393e","edition":"424c0ea4f073e078ebd7"}', 'passed', NULL);
INSERT INTO public.todos VALUES (1, 'local', 'the row "Elm stool"', 'the data that the test needs is not there: could not find the row "Elm stool" to look in; restore it, or let the test create it', 1, '20270102-073819-4bdrfl', NULL, 'stored');
INSERT INTO public.todos VALUES (2, 'local', 'I click "Remove" on /cart.html', 'the data is there twice: "Remove" is ambiguous, as it names 2 elements: (1) the "Remove" button in the row "Oak tray", (2) the "Remove" button in the row "Pine bowl". Add a scope such as `in the row "…"`, or say `the first`; remove the duplicate, or use {{unique}}', 1, '20270102-073819-4bdrfl', NULL, 'stored');
INSERT INTO public.tokens VALUES ('ipdgqvn041', 'admin', '267dd049e1aec8b1a089856dd6229ccc8234a0a65cf5d644f60b1f59cbacf49a', 'admin', '[]', 1798875496046, NULL);
INSERT INTO public.tokens VALUES ('xu6vgpp5kn', 'reader', 'fe71efd1d5d273c0b493b41c502dc868ee8aa88c6986b67de0dbf2ab1efeae18', 'read-only', '[]', 1798875498978, NULL);
INSERT INTO public.versions VALUES ('stored', 'crash', 'ac2880a38a3c8eaaf241', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'failed', NULL, NULL, 0);
INSERT INTO public.versions VALUES ('stored', 'gone', 'cbef65602382ab0e5add', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'failed', NULL, NULL, 0);
INSERT INTO public.versions VALUES ('stored', 'healed', '73cee4c9673d1e9bfe9b', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'passed', '20270102-073819-4bdrfl.2', '{"version":1,"run":"20270102-073819-4bdrfl","checks":[{"step":3,"text":"I see \"Note kept\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/note.html":"evidence/20270102-073819-4bdrfl/2-2.html"},"calls":{},"controls":["/note.html","note kept","save","save changes"],"fields":{}}', 1798875504164);
INSERT INTO public.versions VALUES ('stored', 'no-row', '371674fd8126047be104', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'failed', NULL, NULL, 0);
INSERT INTO public.versions VALUES ('stored', 'planned', '82634649fbac9714a2d3', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'passed', '20270102-073819-4bdrfl.3', '{"version":1,"run":"20270102-073819-4bdrfl","checks":[{"step":3,"text":"I see \"Oak tray removed\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/cart.html":"evidence/20270102-073819-4bdrfl/3-2.html"},"calls":{},"controls":["/cart.html","oak tray removed","remove"],"fields":{}}', 1798875504164);
INSERT INTO public.versions VALUES ('stored', 'secret', '27286e14d89fc1b0f0ae', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'passed', '20270102-073819-4bdrfl.1', '{"version":1,"run":"20270102-073819-4bdrfl","checks":[{"step":4,"text":"I see \"Welcome\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/door.html":"evidence/20270102-073819-4bdrfl/1-3.html"},"calls":{},"controls":["/door.html","enter","password","welcome","{{secret.password}}"],"fields":{}}', 1798875504164);
INSERT INTO public.versions VALUES ('stored', 'taught', '43e7c722a75f6dc38b2f', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'passed', '20270102-073819-4bdrfl.8', '{"version":1,"run":"20270102-073819-4bdrfl","checks":[{"step":2,"text":"I see \"Report ready\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/late.html":"evidence/20270102-073819-4bdrfl/8-1.html"},"calls":{},"controls":["/late.html","prepare","report ready"],"fields":{}}', 1798875504164);
INSERT INTO public.versions VALUES ('stored', 'twice', '9070b5ee8badea456f7b', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'failed', NULL, NULL, 0);
INSERT INTO public.versions VALUES ('stored', 'weak', '34a660681113ad3c29d6', 'stored
local
chromium', '20270102-073819-4bdrfl', 1798875499039, 'passed', '20270102-073819-4bdrfl.4', '{"version":1,"run":"20270102-073819-4bdrfl","checks":[{"step":3,"text":"I see \"Cart\"","grade":"weak","why":"it was already true before step 2 (I click \"Remove\" in the row \"Pine bowl\")","tighten":"check something that the action changes; if this must stay as it was, put `still` in the sentence","confirmed":true}],"screens":{"/cart.html":"evidence/20270102-073819-4bdrfl/4-2.html"},"calls":{},"controls":["/cart.html","cart","pine bowl","remove"],"fields":{}}', 1798875504164);
INSERT INTO public.versions VALUES ('stored', 'weak', '633b437a25bf764c393e', 'stored
local
chromium', '20270102-073824-enlkrf', 1798875504344, 'passed', '20270102-073824-enlkrf.1', '{"version":1,"run":"20270102-073824-enlkrf","checks":[{"step":3,"text":"I see \"Pine bowl removed\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/cart.html":"evidence/20270102-073824-enlkrf/1-2.html"},"calls":{},"controls":["/cart.html","pine bowl","pine bowl removed","remove"],"fields":{}}', 1798875504450);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.branch_recordings
    ADD CONSTRAINT branch_recordings_pkey PRIMARY KEY (project, name, path);
ALTER TABLE ONLY public.change_sets
    ADD CONSTRAINT change_sets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.check_changes
    ADD CONSTRAINT check_changes_pkey PRIMARY KEY (project, id);
ALTER TABLE ONLY public.connections
    ADD CONSTRAINT connections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.durations
    ADD CONSTRAINT durations_pkey PRIMARY KEY (project, test_id);
ALTER TABLE ONLY public.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (project, kind, name);
ALTER TABLE ONLY public.flags
    ADD CONSTRAINT flags_pkey PRIMARY KEY (project, test_id);
ALTER TABLE ONLY public.inputs
    ADD CONSTRAINT inputs_pkey PRIMARY KEY (run_id, name);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.listings
    ADD CONSTRAINT listings_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.nodes
    ADD CONSTRAINT nodes_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (run_id, connection_id);
ALTER TABLE ONLY public.outlines
    ADD CONSTRAINT outlines_pkey PRIMARY KEY (project, line, test_id);
ALTER TABLE ONLY public.passes
    ADD CONSTRAINT passes_pkey PRIMARY KEY (project, name, test_id, edition);
ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_pkey PRIMARY KEY (change_set, path);
ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (project, name);
ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (project, name);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);
ALTER TABLE ONLY public.settings
    ADD CONSTRAINT settings_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (attempt_id, number);
ALTER TABLE ONLY public.tests
    ADD CONSTRAINT tests_pkey PRIMARY KEY (run_id, test_id);
ALTER TABLE ONLY public.todos
    ADD CONSTRAINT todos_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_hash_key UNIQUE (hash);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (project, test_id, digest);
CREATE INDEX attempts_by_run ON public.attempts USING btree (run_id, started_at);
CREATE INDEX attempts_by_test ON public.attempts USING btree (run_id, test_id);
CREATE INDEX attempts_with_evidence ON public.attempts USING btree (started_at) WHERE (pruned = 0);
CREATE INDEX change_sets_by_name ON public.change_sets USING btree (project, name, opened_at);
CREATE UNIQUE INDEX change_sets_open ON public.change_sets USING btree (project, name) WHERE (state = 'open'::text);
CREATE INDEX chat_by_run ON public.chat USING btree (run_id);
CREATE INDEX confirmations_by_run ON public.confirmations USING btree (run_id);
CREATE UNIQUE INDEX connections_by_name ON public.connections USING btree (project, name);
CREATE INDEX journal_by_run ON public.journal USING btree (run_id, id);
CREATE INDEX listings_by_time ON public.listings USING btree (started_at);
CREATE INDEX marks_by_run ON public.marks USING btree (run_id);
CREATE INDEX outbox_by_connection ON public.outbox USING btree (connection_id, run_id);
CREATE INDEX outbox_by_name ON public.outbox USING btree (project, name);
CREATE INDEX outbox_due ON public.outbox USING btree (connection_id, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX results_by_attempt ON public.results USING btree (attempt_id);
CREATE INDEX results_by_branch ON public.results USING btree (setting, branch);
CREATE INDEX results_by_test ON public.results USING btree (setting, test_id, at);
CREATE INDEX runs_by_commit ON public.runs USING btree (commit_id);
CREATE UNIQUE INDEX runs_by_key ON public.runs USING btree (project, idempotency_key);
CREATE INDEX runs_by_project ON public.runs USING btree (project, started_at);
CREATE INDEX runs_by_state ON public.runs USING btree (state);
CREATE INDEX runs_by_time ON public.runs USING btree (started_at);
CREATE INDEX runs_with_defects ON public.runs USING btree (project, started_at) WHERE (seeded = 1);
CREATE UNIQUE INDEX todos_open ON public.todos USING btree (project, environment, need) WHERE (done_at IS NULL);
CREATE INDEX triages_by_project ON public.triages USING btree (project);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.chat
    ADD CONSTRAINT chat_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.listings
    ADD CONSTRAINT listings_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.marks
    ADD CONSTRAINT marks_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.proposals
    ADD CONSTRAINT proposals_change_set_fkey FOREIGN KEY (change_set) REFERENCES public.change_sets(id);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_attempt_id_fkey FOREIGN KEY (attempt_id) REFERENCES public.attempts(id);
ALTER TABLE ONLY public.results
    ADD CONSTRAINT results_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.steps
    ADD CONSTRAINT steps_attempt_id_fkey FOREIGN KEY (attempt_id) REFERENCES public.attempts(id);
ALTER TABLE ONLY public.tests
    ADD CONSTRAINT tests_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.runs(id);
ALTER TABLE ONLY public.todos
    ADD CONSTRAINT todos_last_run_fkey FOREIGN KEY (last_run) REFERENCES public.runs(id);
