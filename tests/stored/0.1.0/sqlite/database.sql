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
, node TEXT NOT NULL DEFAULT '', runner TEXT NOT NULL DEFAULT '', way TEXT NOT NULL DEFAULT 'direct', ready_at BIGINT, lost BIGINT NOT NULL DEFAULT 0, pruned BIGINT NOT NULL DEFAULT 0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.1','20270102-073809-dpmf9x','secret','passed',NULL,NULL,0,'{"steps":[{"text":"I open \"/door.html\"","action":"open","words":["/door.html"],"check":"","password":null,"listed":false,"path":"/door.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/door.html","kind":"document","status":200,"error":null,"at":1798875489639,"duration_ms":20}],"errors":[]},{"text":"I type \"{{secret.password}}\" into \"Password\"","action":"type","words":["Password","{{secret.password}}"],"check":"","password":"c1d8","listed":false,"path":"/door.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I click \"Enter\"","action":"click","words":["Enter"],"check":"","password":null,"listed":false,"path":"/door.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Welcome\"","action":"verify","words":["Welcome"],"check":"text","password":null,"listed":false,"path":"/door.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875489504,1798875489738,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.2','20270102-073809-dpmf9x','healed','passed',NULL,NULL,0,'{"steps":[{"text":"I open \"/note.html\"","action":"open","words":["/note.html"],"check":"","password":null,"listed":false,"path":"/note.html","changed_page":true,"phrases":[],"texts":[18240],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/note.html","kind":"document","status":200,"error":null,"at":1798875489644,"duration_ms":15}],"errors":[]},{"text":"I click the \"Save\" button","action":"click","words":["Save"],"check":"","password":null,"listed":false,"path":"/note.html","changed_page":true,"phrases":[],"texts":[18240,46124],"healed":true,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Note kept\"","action":"verify","words":["Note kept"],"check":"text","password":null,"listed":false,"path":"/note.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875489504,1798875489787,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.3','20270102-073809-dpmf9x','planned','passed',NULL,NULL,0,'{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875489758,"duration_ms":21}],"errors":[]},{"text":"I remove the oak tray from the cart","action":"model","words":[],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909,24957],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Oak tray removed\"","action":"verify","words":["Oak tray removed"],"check":"text","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875489738,1798875489858,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.4','20270102-073809-dpmf9x','weak','passed',NULL,NULL,0,'{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875489820,"duration_ms":33}],"errors":[]},{"text":"I click \"Remove\" in the row \"Pine bowl\"","action":"click","words":["Remove","Pine bowl"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909,21170],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Cart\"","action":"verify","words":["Cart"],"check":"text","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":true,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875489787,1798875489918,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.5','20270102-073809-dpmf9x','crash','failed',NULL,NULL,0,'{"steps":[{"text":"I open \"/crash\"","action":"open","words":["/crash"],"check":"","password":null,"listed":false,"path":"/crash","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/crash","kind":"document","status":500,"error":null,"at":1798875489877,"duration_ms":25}],"errors":[]},{"text":"I see \"Orders\"","action":"verify","words":["Orders"],"check":"text","password":null,"listed":false,"path":"/crash","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875489858,1798875491037,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.6','20270102-073809-dpmf9x','gone','failed',NULL,NULL,0,'{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875489937,"duration_ms":14}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875489918,1798875491021,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.7','20270102-073809-dpmf9x','no-row','failed',NULL,NULL,0,'{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875491049,"duration_ms":33}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875491021,1798875492208,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.8','20270102-073809-dpmf9x','taught','passed',NULL,NULL,0,'{"steps":[{"text":"I open \"/late.html\"","action":"open","words":["/late.html"],"check":"","password":null,"listed":false,"path":"/late.html","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/late.html","kind":"document","status":200,"error":null,"at":1798875491119,"duration_ms":15}],"errors":[]},{"text":"I see \"Report ready\"","action":"verify","words":["Report ready"],"check":"text","password":null,"listed":false,"path":"/late.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875491037,1798875491177,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.9','20270102-073809-dpmf9x','twice','failed',NULL,NULL,0,'{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875491191,"duration_ms":24}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875491177,1798875492319,'/b4180e65fdb2ac64','one','direct',1798875489504,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.10','20270102-073809-dpmf9x','gone','failed',NULL,'the page may only have been late',0,'{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875492351,"duration_ms":27}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875492334,1798875493453,'/b4180e65fdb2ac64','one','direct',1798875492334,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.11','20270102-073809-dpmf9x','no-row','failed',NULL,'the page may only have been late',0,'{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875492408,"duration_ms":17}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875492334,1798875493556,'/b4180e65fdb2ac64','one','direct',1798875492334,0,0);
INSERT INTO "attempts" VALUES('20270102-073809-dpmf9x.12','20270102-073809-dpmf9x','twice','failed',NULL,'the page may only have been late',0,'{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875493475,"duration_ms":25}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875493453,1798875494633,'/b4180e65fdb2ac64','one','direct',1798875492334,0,0);
INSERT INTO "attempts" VALUES('20270102-073814-l762f7.1','20270102-073814-l762f7','weak','passed',NULL,NULL,0,'{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875494854,"duration_ms":15}],"errors":[]},{"text":"I click \"Remove\" in the row \"Pine bowl\"","action":"click","words":["Remove","Pine bowl"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909,21170],"healed":false,"held_before":false,"calls":[],"errors":[]},{"text":"I see \"Pine bowl removed\"","action":"verify","words":["Pine bowl removed"],"check":"text","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":[],"asks_for_password":false,"unfilled":null,"came_late":false}',1798875494837,1798875494905,'/b4180e65fdb2ac64','one','direct',1798875494837,0,0);
CREATE TABLE branch_recordings (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project, name, path)
);
INSERT INTO "branch_recordings" VALUES('stored','SHOP-7','recordings/weak.recording.yaml',X'23205772697474656E2062792052657072697365207768656E207468652074657374207061737365732E20436F6D6D69742069743B2064656C65746520697420746F207265636F726420616761696E2E0A76657273696F6E3A20310A73746570733A0A2D20737465703A2049206F70656E20222F636172742E68746D6C220A2020616374696F6E3A206F70656E0A2D20737465703A204920636C69636B202252656D6F76652220696E2074686520726F77202250696E6520626F776C220A2020616374696F6E3A20636C69636B0A2020656C656D656E74733A0A20202D20726F6C653A20627574746F6E0A202020206E616D65733A0A202020202D2052656D6F76650A202020207461673A20627574746F6E0A20202020747970653A207375626D69740A20202020706167653A202F636172742E68746D6C0A202020206C69737465643A20747275650A202020206265666F72653A2024390A20202020726F773A2050696E6520626F776C0A2020202073656374696F6E3A20436172740A20202020706C6163653A20313037203130382036362032310A2D20737465703A204920736565202250696E6520626F776C2072656D6F766564220A2020616374696F6E3A207665726966790A202077686F6C653A20747275650A');
CREATE TABLE change_sets (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    -- A ticket's key, or a branch's name.
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    opened_at BIGINT NOT NULL,
    ended_at BIGINT,
    -- JSON: how it stood as it ended.
    overview TEXT
);
INSERT INTO "change_sets" VALUES('f6opftz4qu','stored','SHOP-7','open',1798875494791,NULL,NULL);
CREATE TABLE chat (
    run_id TEXT NOT NULL REFERENCES runs (id),
    at BIGINT NOT NULL,
    -- JSON: who asked what, and the answer.
    exchange TEXT NOT NULL
);
CREATE TABLE check_changes (
    project TEXT NOT NULL,
    -- A digest, by which a heal that many runs report is kept once.
    id TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- JSON.
    change TEXT NOT NULL,
    PRIMARY KEY (project, id)
);
INSERT INTO "check_changes" VALUES('stored','f518a1772404aa0ba295df8f9fd64aaa53bece0dcc6db7a4fa194b45e3917c2a',1798875489491,'{"test":"healed","step":2,"kind":"locator_healed","weakened":true,"before":"the \"Save\" button","after":"the \"Save changes\" button","by":"a self-heal","at":1798875489491}');
INSERT INTO "check_changes" VALUES('stored','7c0786e657586bbdf4a9da5dbef3a50d114485a34c34a7ec9f867b94d43e3bbe',1798875494821,'{"test":"weak","step":3,"kind":"expectation_changed","weakened":false,"before":"I see \"Cart\"","after":"I see \"Pine bowl removed\"","by":"admin, at commit c3, on the branch SHOP-7","at":1798875494821}');
CREATE TABLE clock (
    -- The id of the journal's last entry.
    head BIGINT NOT NULL,
    -- When a coordinator last held it, and since when one has without a gap.
    ticked_at BIGINT NOT NULL,
    up_since BIGINT NOT NULL
);
INSERT INTO "clock" VALUES(56,1798875494920,1798875486452);
CREATE TABLE confirmations (
    project TEXT NOT NULL,
    lesson TEXT NOT NULL,
    run_id TEXT NOT NULL,
    -- Empty for a run's own.
    mark TEXT NOT NULL
);
INSERT INTO "confirmations" VALUES('stored','2d78092b10','20270102-073809-dpmf9x','');
CREATE TABLE connections (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    -- In lower case. Empty for one that only notifies.
    repository TEXT NOT NULL,
    only_failures BIGINT NOT NULL,
    -- Encrypted JSON.
    settings BYTEA NOT NULL,
    -- Until then a coordinator is sending on it, or its service has to be left alone.
    free_at BIGINT NOT NULL
);
INSERT INTO "connections" VALUES('270vbfdwsgv1k7gxbi0n','stored','slack','',1,X'3665858BA5040D244827CD022417E9EAD79995BBDA7E21D0CAC3572105E06548F4F499E92BBD7BBA50CFACB6FB3DA00234DE65C6A7344AED40B085257BB677253BC4F533471281FA725F2339D4767C914D3C367C01C8540CD9C79AC7925EFAAB07A9D721930BDCEE71B6D5B96C1DC517FAEED8EBB622F01CD4642FD6098C03401F002DF79D8A606BF089D6C33A8358F1A6D54295B14AA894EECCD21B4A15CF8C2D71ADB280EE4CF6EB8B6F5D01',0);
CREATE TABLE durations (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    milliseconds BIGINT NOT NULL,
    PRIMARY KEY (project, test_id)
);
INSERT INTO "durations" VALUES('stored','secret',234);
INSERT INTO "durations" VALUES('stored','healed',283);
INSERT INTO "durations" VALUES('stored','planned',120);
INSERT INTO "durations" VALUES('stored','weak',68);
INSERT INTO "durations" VALUES('stored','taught',140);
CREATE TABLE files (
    project TEXT NOT NULL,
    -- 'source', 'asset' or 'recording'; 'lesson' for those taught on the server; 'seen' for the last reprise.yaml that a run sent.
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (project, kind, name)
);
INSERT INTO "files" VALUES('stored','source','crash.test.yaml',X'746167733A205B7265645D0A73746570733A0A20202D2049206F70656E20222F6372617368220A20202D20492073656520224F7264657273220A');
INSERT INTO "files" VALUES('stored','source','gone.test.yaml',X'746167733A205B7265645D0A73746570733A0A20202D2049206F70656E20222F6F6C642D70616765220A20202D204920736565202241726368697665220A');
INSERT INTO "files" VALUES('stored','source','healed.test.yaml',X'746167733A205B677265656E5D0A73746570733A0A20202D2049206F70656E20222F6E6F74652E68746D6C220A20202D204920636C69636B207468652022536176652220627574746F6E0A20202D20492073656520224E6F7465206B657074220A');
INSERT INTO "files" VALUES('stored','source','lessons/taught.lessons.yaml',X'2320576861742070656F706C6520686176652074617567687420526570726973652061626F7574207468697320746573742E20436F6D6D69742069742E0A76657273696F6E3A20310A6C6573736F6E733A0A2D2069643A20326437383039326231300A20206B696E643A2068696E740A2020737465703A20492073656520225265706F7274207265616479220A202062793A20616E6E0A202072756E3A2032303237303130322D3037333735312D7471796B746C0A202066697273743A204920636C69636B202250726570617265220A');
INSERT INTO "files" VALUES('stored','source','no-row.test.yaml',X'746167733A205B7265645D0A73746570733A0A20202D2049206F70656E20222F636172742E68746D6C220A20202D204920636C69636B202252656D6F76652220696E2074686520726F772022456C6D2073746F6F6C220A');
INSERT INTO "files" VALUES('stored','source','planned.test.yaml',X'746167733A205B677265656E5D0A73746570733A0A20202D2049206F70656E20222F636172742E68746D6C220A20202D20492072656D6F766520746865206F616B20747261792066726F6D2074686520636172740A20202D20492073656520224F616B20747261792072656D6F766564220A');
INSERT INTO "files" VALUES('stored','source','reprise.yaml',X'70726F6A6563743A2073746F7265640A656E7669726F6E6D656E74733A0A20206C6F63616C3A0A20202020626173655F75726C3A20687474703A2F2F3132372E302E302E313A31373339310A2020202074696D656F75743A2031730A20202020736563726574733A207B70617373776F72643A207B656E763A20444F4F525F50415353574F52447D7D0A6D6F64656C3A0A202064656661756C743A207B70726F76696465723A206F70656E61692D636F6D70617469626C652C206E616D653A2073637269707465642C2075726C3A2022687474703A2F2F3132372E302E302E313A31373339312F7631227D0A');
INSERT INTO "files" VALUES('stored','source','secret.test.yaml',X'746167733A205B677265656E5D0A73746570733A0A20202D2049206F70656E20222F646F6F722E68746D6C220A20202D2049207479706520227B7B7365637265742E70617373776F72647D7D2220696E746F202250617373776F7264220A20202D204920636C69636B2022456E746572220A20202D204920736565202257656C636F6D65220A');
INSERT INTO "files" VALUES('stored','source','taught.test.yaml',X'746167733A205B677265656E5D0A73746570733A0A20202D2049206F70656E20222F6C6174652E68746D6C220A20202D20492073656520225265706F7274207265616479220A');
INSERT INTO "files" VALUES('stored','source','twice.test.yaml',X'746167733A205B7265645D0A73746570733A0A20202D2049206F70656E20222F636172742E68746D6C220A20202D204920636C69636B202252656D6F7665220A');
INSERT INTO "files" VALUES('stored','source','weak.test.yaml',X'746167733A205B677265656E5D0A73746570733A0A20202D2049206F70656E20222F636172742E68746D6C220A20202D204920636C69636B202252656D6F76652220696E2074686520726F77202250696E6520626F776C220A20202D204920736565202243617274220A');
INSERT INTO "files" VALUES('stored','recording','healed',X'23205772697474656E2062792052657072697365207768656E207468652074657374207061737365732E20436F6D6D69742069743B2064656C65746520697420746F207265636F726420616761696E2E0A76657273696F6E3A20310A73746570733A0A2D20737465703A2049206F70656E20222F6E6F74652E68746D6C220A2020616374696F6E3A206F70656E0A2D20737465703A204920636C69636B207468652022536176652220627574746F6E0A2020616374696F6E3A20636C69636B0A2020656C656D656E74733A0A20202D20726F6C653A20627574746F6E0A202020206E616D65733A0A202020202D20536176650A202020207461673A20627574746F6E0A20202020747970653A207375626D69740A2020202069643A206B6565700A20202020706167653A202F6E6F74652E68746D6C0A202020207375626D6974733A202F6E6F74652E68746D6C0A202020206265666F72653A205469746C650A2020202073656374696F6E3A204E6F7465730A20202020706C6163653A203232332038302034362032310A20206865616C733A0A20202D20656C656D656E743A20300A20202020776F7264733A20746865202253617665206368616E6765732220627574746F6E0A2020202073636F72653A20312E300A202020206D617267696E3A20302E36350A2020202062793A2072756C65730A20202020726F756E643A20310A20202020746F3A0A202020202020726F6C653A20627574746F6E0A2020202020206E616D65733A0A2020202020202D2053617665206368616E6765730A2020202020207461673A20627574746F6E0A202020202020747970653A207375626D69740A20202020202069643A206B6565700A202020202020706167653A202F6E6F74652E68746D6C0A2020202020207375626D6974733A202F6E6F74652E68746D6C0A2020202020206265666F72653A205469746C650A20202020202073656374696F6E3A204E6F7465730A202020202020706C6163653A20323233203830203130302032310A2D20737465703A20492073656520224E6F7465206B657074220A2020616374696F6E3A207665726966790A202077686F6C653A20747275650A');
INSERT INTO "files" VALUES('stored','recording','planned',X'23205772697474656E2062792052657072697365207768656E207468652074657374207061737365732E20436F6D6D69742069743B2064656C65746520697420746F207265636F726420616761696E2E0A76657273696F6E3A20310A73746570733A0A2D20737465703A2049206F70656E20222F636172742E68746D6C220A2020616374696F6E3A206F70656E0A2D20737465703A20492072656D6F766520746865206F616B20747261792066726F6D2074686520636172740A2020616374696F6E3A206D6F64656C0A2020706C616E3A0A20202D20737465703A204920636C69636B20746865202252656D6F76652220627574746F6E20696E2074686520726F7720224F616B2074726179220A20202020616374696F6E3A20636C69636B0A20202020656C656D656E74733A0A202020202D20726F6C653A20627574746F6E0A2020202020206E616D65733A0A2020202020202D2052656D6F76650A2020202020207461673A20627574746F6E0A202020202020747970653A207375626D69740A202020202020706167653A202F636172742E68746D6C0A2020202020206C69737465643A20747275650A2020202020206265666F72653A202431320A20202020202061667465723A2050696E6520626F776C0A202020202020726F773A204F616B20747261790A20202020202073656374696F6E3A20436172740A202020202020706C6163653A203130372038332036362032310A2D20737465703A20492073656520224F616B20747261792072656D6F766564220A2020616374696F6E3A207665726966790A202077686F6C653A20747275650A');
INSERT INTO "files" VALUES('stored','recording','secret',X'23205772697474656E2062792052657072697365207768656E207468652074657374207061737365732E20436F6D6D69742069743B2064656C65746520697420746F207265636F726420616761696E2E0A76657273696F6E3A20310A73746570733A0A2D20737465703A2049206F70656E20222F646F6F722E68746D6C220A2020616374696F6E3A206F70656E0A2D20737465703A2049207479706520227B7B7365637265742E70617373776F72647D7D2220696E746F202250617373776F7264220A2020616374696F6E3A20747970650A2020656C656D656E74733A0A20202D20726F6C653A2074657874626F780A202020206E616D65733A0A202020202D2050617373776F72640A202020207461673A20696E7075740A20202020747970653A2070617373776F72640A2020202069643A20776F72640A20202020706167653A202F646F6F722E68746D6C0A202020206265666F72653A2050617373776F72640A2020202061667465723A20456E7465720A20202020706C6163653A2037332038203137372032310A2D20737465703A204920636C69636B2022456E746572220A2020616374696F6E3A20636C69636B0A2020656C656D656E74733A0A20202D20726F6C653A20627574746F6E0A202020206E616D65733A0A202020202D20456E7465720A202020207461673A20627574746F6E0A20202020747970653A207375626D69740A20202020706167653A202F646F6F722E68746D6C0A202020206265666F72653A2050617373776F72640A20202020706C6163653A2032353420382034382032310A2D20737465703A204920736565202257656C636F6D65220A2020616374696F6E3A207665726966790A202077686F6C653A20747275650A');
INSERT INTO "files" VALUES('stored','recording','taught',X'23205772697474656E2062792052657072697365207768656E207468652074657374207061737365732E20436F6D6D69742069743B2064656C65746520697420746F207265636F726420616761696E2E0A76657273696F6E3A20310A73746570733A0A2D20737465703A2049206F70656E20222F6C6174652E68746D6C220A2020616374696F6E3A206F70656E0A2D20737465703A20492073656520225265706F7274207265616479220A2020616374696F6E3A207665726966790A202077686F6C653A20747275650A');
INSERT INTO "files" VALUES('stored','recording','weak',X'23205772697474656E2062792052657072697365207768656E207468652074657374207061737365732E20436F6D6D69742069743B2064656C65746520697420746F207265636F726420616761696E2E0A76657273696F6E3A20310A73746570733A0A2D20737465703A2049206F70656E20222F636172742E68746D6C220A2020616374696F6E3A206F70656E0A2D20737465703A204920636C69636B202252656D6F76652220696E2074686520726F77202250696E6520626F776C220A2020616374696F6E3A20636C69636B0A2020656C656D656E74733A0A20202D20726F6C653A20627574746F6E0A202020206E616D65733A0A202020202D2052656D6F76650A202020207461673A20627574746F6E0A20202020747970653A207375626D69740A20202020706167653A202F636172742E68746D6C0A202020206C69737465643A20747275650A202020206265666F72653A2024390A20202020726F773A2050696E6520626F776C0A2020202073656374696F6E3A20436172740A20202020706C6163653A20313037203130382036362032310A2D20737465703A204920736565202243617274220A2020616374696F6E3A207665726966790A202077686F6C653A20747275650A');
CREATE TABLE flags (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    -- JSON.
    flag TEXT NOT NULL,
    PRIMARY KEY (project, test_id)
);
CREATE TABLE inputs (
    run_id TEXT NOT NULL,
    name TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (run_id, name)
);
CREATE TABLE journal (
    id BIGINT PRIMARY KEY,
    run_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- JSON.
    change TEXT NOT NULL
);
INSERT INTO "journal" VALUES(1,'20270102-073809-dpmf9x',1798875489504,'{"opened":{"project":"stored","base_url":"http://127.0.0.1:17391","pool":{"browser":"chromium","labels":[]},"owner":null,"traceparent":"00-9912f92d176ae21ddeeb6819b0c6bd51-b0326ba76345569f-01","reruns":true,"is_stored":true,"branch_key":"","is_seeded":false,"deadline_ms":14400000,"tests":[{"id":"crash","chain":200,"bytes":0},{"id":"gone","chain":200,"bytes":0},{"id":"healed","chain":300,"bytes":0},{"id":"no-row","chain":200,"bytes":0},{"id":"planned","chain":300,"bytes":0},{"id":"secret","chain":400,"bytes":0},{"id":"taught","chain":200,"bytes":0},{"id":"twice","chain":200,"bytes":0},{"id":"weak","chain":300,"bytes":0}]}}');
INSERT INTO "journal" VALUES(2,'20270102-073809-dpmf9x',1798875489504,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.1","test":"secret","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(3,'20270102-073809-dpmf9x',1798875489504,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.2","test":"healed","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(4,'20270102-073809-dpmf9x',1798875489738,'{"stepped":{"attempt":"20270102-073809-dpmf9x.1","first":1,"last":4,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(5,'20270102-073809-dpmf9x',1798875489738,'{"ended":{"attempt":"20270102-073809-dpmf9x.1","test":"secret","status":"passed","reason":null}}');
INSERT INTO "journal" VALUES(6,'20270102-073809-dpmf9x',1798875489738,'{"stepped":{"attempt":"20270102-073809-dpmf9x.2","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(7,'20270102-073809-dpmf9x',1798875489738,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.3","test":"planned","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(8,'20270102-073809-dpmf9x',1798875489787,'{"stepped":{"attempt":"20270102-073809-dpmf9x.2","first":2,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(9,'20270102-073809-dpmf9x',1798875489787,'{"ended":{"attempt":"20270102-073809-dpmf9x.2","test":"healed","status":"passed","reason":null}}');
INSERT INTO "journal" VALUES(10,'20270102-073809-dpmf9x',1798875489787,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.4","test":"weak","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(11,'20270102-073809-dpmf9x',1798875489858,'{"stepped":{"attempt":"20270102-073809-dpmf9x.3","first":1,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(12,'20270102-073809-dpmf9x',1798875489858,'{"ended":{"attempt":"20270102-073809-dpmf9x.3","test":"planned","status":"passed","reason":null}}');
INSERT INTO "journal" VALUES(13,'20270102-073809-dpmf9x',1798875489858,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.5","test":"crash","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(14,'20270102-073809-dpmf9x',1798875489918,'{"stepped":{"attempt":"20270102-073809-dpmf9x.4","first":1,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(15,'20270102-073809-dpmf9x',1798875489918,'{"ended":{"attempt":"20270102-073809-dpmf9x.4","test":"weak","status":"passed","reason":null}}');
INSERT INTO "journal" VALUES(16,'20270102-073809-dpmf9x',1798875489918,'{"stepped":{"attempt":"20270102-073809-dpmf9x.5","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(17,'20270102-073809-dpmf9x',1798875489918,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.6","test":"gone","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(18,'20270102-073809-dpmf9x',1798875490159,'{"stepped":{"attempt":"20270102-073809-dpmf9x.6","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(19,'20270102-073809-dpmf9x',1798875491005,'{"stepped":{"attempt":"20270102-073809-dpmf9x.6","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875489937,"duration_ms":14}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO "journal" VALUES(20,'20270102-073809-dpmf9x',1798875491021,'{"ended":{"attempt":"20270102-073809-dpmf9x.6","test":"gone","status":"failed","reason":null}}');
INSERT INTO "journal" VALUES(21,'20270102-073809-dpmf9x',1798875491021,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.7","test":"no-row","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(22,'20270102-073809-dpmf9x',1798875491037,'{"stepped":{"attempt":"20270102-073809-dpmf9x.5","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/crash\"","action":"open","words":["/crash"],"check":"","password":null,"listed":false,"path":"/crash","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/crash","kind":"document","status":500,"error":null,"at":1798875489877,"duration_ms":25}],"errors":[]},{"text":"I see \"Orders\"","action":"verify","words":["Orders"],"check":"text","password":null,"listed":false,"path":"/crash","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO "journal" VALUES(23,'20270102-073809-dpmf9x',1798875491037,'{"ended":{"attempt":"20270102-073809-dpmf9x.5","test":"crash","status":"failed","reason":null}}');
INSERT INTO "journal" VALUES(24,'20270102-073809-dpmf9x',1798875491037,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.8","test":"taught","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(25,'20270102-073809-dpmf9x',1798875491177,'{"stepped":{"attempt":"20270102-073809-dpmf9x.7","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(26,'20270102-073809-dpmf9x',1798875491177,'{"stepped":{"attempt":"20270102-073809-dpmf9x.8","first":1,"last":2,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(27,'20270102-073809-dpmf9x',1798875491177,'{"ended":{"attempt":"20270102-073809-dpmf9x.8","test":"taught","status":"passed","reason":null}}');
INSERT INTO "journal" VALUES(28,'20270102-073809-dpmf9x',1798875491177,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.9","test":"twice","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(29,'20270102-073809-dpmf9x',1798875491434,'{"stepped":{"attempt":"20270102-073809-dpmf9x.9","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(30,'20270102-073809-dpmf9x',1798875492192,'{"stepped":{"attempt":"20270102-073809-dpmf9x.7","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875491049,"duration_ms":33}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO "journal" VALUES(31,'20270102-073809-dpmf9x',1798875492208,'{"ended":{"attempt":"20270102-073809-dpmf9x.7","test":"no-row","status":"failed","reason":null}}');
INSERT INTO "journal" VALUES(32,'20270102-073809-dpmf9x',1798875492305,'{"stepped":{"attempt":"20270102-073809-dpmf9x.9","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875491191,"duration_ms":24}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO "journal" VALUES(33,'20270102-073809-dpmf9x',1798875492319,'{"ended":{"attempt":"20270102-073809-dpmf9x.9","test":"twice","status":"failed","reason":null}}');
INSERT INTO "journal" VALUES(34,'20270102-073809-dpmf9x',1798875492319,'"reviewing"');
INSERT INTO "journal" VALUES(35,'20270102-073809-dpmf9x',1798875492334,'{"round":{"gone":{"hypothesis":"the page may only have been late","alone":false,"strong":false,"tainted_check":null},"no-row":{"hypothesis":"the page may only have been late","alone":false,"strong":false,"tainted_check":null},"twice":{"hypothesis":"the page may only have been late","alone":false,"strong":false,"tainted_check":null}}}');
INSERT INTO "journal" VALUES(36,'20270102-073809-dpmf9x',1798875492334,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.10","test":"gone","node":"/b4180e65fdb2ac64"},"hypothesis":"the page may only have been late"}}');
INSERT INTO "journal" VALUES(37,'20270102-073809-dpmf9x',1798875492334,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.11","test":"no-row","node":"/b4180e65fdb2ac64"},"hypothesis":"the page may only have been late"}}');
INSERT INTO "journal" VALUES(38,'20270102-073809-dpmf9x',1798875492587,'{"stepped":{"attempt":"20270102-073809-dpmf9x.10","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(39,'20270102-073809-dpmf9x',1798875492587,'{"stepped":{"attempt":"20270102-073809-dpmf9x.11","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(40,'20270102-073809-dpmf9x',1798875493437,'{"stepped":{"attempt":"20270102-073809-dpmf9x.10","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/old-page\"","action":"open","words":["/old-page"],"check":"","password":null,"listed":false,"path":"/old-page","changed_page":true,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/old-page","kind":"document","status":404,"error":null,"at":1798875492351,"duration_ms":27}],"errors":[]},{"text":"I see \"Archive\"","action":"verify","words":["Archive"],"check":"text","password":null,"listed":false,"path":"/old-page","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"checks":true,"calls":[],"errors":[]}],"text":["Sorry"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO "journal" VALUES(41,'20270102-073809-dpmf9x',1798875493453,'{"ended":{"attempt":"20270102-073809-dpmf9x.10","test":"gone","status":"failed","reason":null}}');
INSERT INTO "journal" VALUES(42,'20270102-073809-dpmf9x',1798875493453,'{"started":{"booking":{"attempt":"20270102-073809-dpmf9x.12","test":"twice","node":"/b4180e65fdb2ac64"},"hypothesis":"the page may only have been late"}}');
INSERT INTO "journal" VALUES(43,'20270102-073809-dpmf9x',1798875493540,'{"stepped":{"attempt":"20270102-073809-dpmf9x.11","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875492408,"duration_ms":17}],"errors":[]},{"text":"I click \"Remove\" in the row \"Elm stool\"","action":"click","words":["Remove","Elm stool"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO "journal" VALUES(44,'20270102-073809-dpmf9x',1798875493540,'{"stepped":{"attempt":"20270102-073809-dpmf9x.12","first":1,"last":1,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(45,'20270102-073809-dpmf9x',1798875493556,'{"ended":{"attempt":"20270102-073809-dpmf9x.11","test":"no-row","status":"failed","reason":null}}');
INSERT INTO "journal" VALUES(46,'20270102-073809-dpmf9x',1798875494617,'{"stepped":{"attempt":"20270102-073809-dpmf9x.12","first":2,"last":2,"usage":{"calls":0,"tokens":0,"cost":null},"failure":{"steps":[{"text":"I open \"/cart.html\"","action":"open","words":["/cart.html"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":true,"phrases":[],"texts":[12402,14909],"healed":false,"held_before":false,"calls":[{"method":"GET","host":"","path":"/cart.html","kind":"document","status":200,"error":null,"at":1798875493475,"duration_ms":25}],"errors":[]},{"text":"I click \"Remove\"","action":"click","words":["Remove"],"check":"","password":null,"listed":false,"path":"/cart.html","changed_page":false,"phrases":[],"texts":[],"healed":false,"held_before":false,"calls":[],"errors":[]}],"text":["Cart","Oak tray","$12","Remove","Pine bowl","$9","Remove"],"asks_for_password":false,"unfilled":null,"came_late":false}}}');
INSERT INTO "journal" VALUES(47,'20270102-073809-dpmf9x',1798875494633,'{"ended":{"attempt":"20270102-073809-dpmf9x.12","test":"twice","status":"failed","reason":null}}');
INSERT INTO "journal" VALUES(48,'20270102-073809-dpmf9x',1798875494633,'"reviewing"');
INSERT INTO "journal" VALUES(49,'20270102-073809-dpmf9x',1798875494649,'"closed"');
INSERT INTO "journal" VALUES(50,'20270102-073814-l762f7',1798875494837,'{"opened":{"project":"stored","base_url":"http://127.0.0.1:17391","pool":{"browser":"chromium","labels":[]},"owner":null,"traceparent":"00-c046a9f269740be2bb07e55024341445-df88e7fec6542503-01","reruns":true,"is_stored":true,"branch_key":"SHOP-7","is_seeded":false,"deadline_ms":14400000,"tests":[{"id":"weak","chain":131,"bytes":0}]}}');
INSERT INTO "journal" VALUES(51,'20270102-073814-l762f7',1798875494837,'{"started":{"booking":{"attempt":"20270102-073814-l762f7.1","test":"weak","node":"/b4180e65fdb2ac64"},"hypothesis":null}}');
INSERT INTO "journal" VALUES(52,'20270102-073814-l762f7',1798875494905,'{"stepped":{"attempt":"20270102-073814-l762f7.1","first":1,"last":3,"usage":{"calls":0,"tokens":0,"cost":null}}}');
INSERT INTO "journal" VALUES(53,'20270102-073814-l762f7',1798875494905,'{"recorded":{"test":"weak","content":"# Written by Reprise when the test passes. Commit it; delete it to record again.\nversion: 1\nsteps:\n- step: I open \"/cart.html\"\n  action: open\n- step: I click \"Remove\" in the row \"Pine bowl\"\n  action: click\n  elements:\n  - role: button\n    names:\n    - Remove\n    tag: button\n    type: submit\n    page: /cart.html\n    listed: true\n    before: $9\n    row: Pine bowl\n    section: Cart\n    place: 107 108 66 21\n- step: I see \"Pine bowl removed\"\n  action: verify\n  whole: true\n"}}');
INSERT INTO "journal" VALUES(54,'20270102-073814-l762f7',1798875494905,'{"ended":{"attempt":"20270102-073814-l762f7.1","test":"weak","status":"passed","reason":null}}');
INSERT INTO "journal" VALUES(55,'20270102-073814-l762f7',1798875494905,'"reviewing"');
INSERT INTO "journal" VALUES(56,'20270102-073814-l762f7',1798875494920,'"closed"');
CREATE TABLE listings (
    run_id TEXT PRIMARY KEY REFERENCES runs (id),
    project TEXT NOT NULL,
    environment TEXT NOT NULL,
    -- Its verdict, or 'running' or 'cancelled'.
    standing TEXT NOT NULL,
    -- Its id, plan, branch, commit and headline in lower case, to be searched.
    words TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    -- JSON.
    summary TEXT NOT NULL
);
INSERT INTO "listings" VALUES('20270102-073809-dpmf9x','stored','local','broken','20270102-073809-dpmf9x 1 issue to fix, 2 tests blocked by setup, 1 test to update main b2',1798875489491,'{"id":"20270102-073809-dpmf9x","project":"stored","environment":"local","standing":"broken","headline":"1 issue to fix, 2 tests blocked by setup, 1 test to update","plan":null,"branch":"main","commit":"b2","started_at":1798875489491,"duration_ms":5158,"counts":{"passed":5,"failed":4},"healed":1,"accepted":0,"noted":["healed"]}');
INSERT INTO "listings" VALUES('20270102-073814-l762f7','stored','local','verified','20270102-073814-l762f7 1 test passed shop-7 c3',1798875494821,'{"id":"20270102-073814-l762f7","project":"stored","environment":"local","standing":"verified","headline":"1 test passed","plan":null,"branch":"SHOP-7","commit":"c3","started_at":1798875494821,"duration_ms":99,"counts":{"passed":1},"healed":0,"accepted":0,"noted":[]}');
CREATE TABLE marks (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    run_id TEXT NOT NULL REFERENCES runs (id),
    test_id TEXT NOT NULL,
    step BIGINT NOT NULL,
    at BIGINT NOT NULL,
    -- A later mark on the step has taken its place.
    replaced BIGINT NOT NULL DEFAULT 0,
    -- JSON, both.
    receipt TEXT NOT NULL,
    example TEXT NOT NULL
);
CREATE TABLE migrations (version BIGINT PRIMARY KEY);
INSERT INTO "migrations" VALUES(1);
INSERT INTO "migrations" VALUES(2);
INSERT INTO "migrations" VALUES(3);
CREATE TABLE nodes (
    id TEXT PRIMARY KEY,
    -- JSON: its name, slots, abilities, projects and lease.
    about TEXT NOT NULL,
    seen_at BIGINT NOT NULL
);
CREATE TABLE outbox (
    -- Empty if the run asked for a status and no connection fits.
    connection_id TEXT NOT NULL,
    run_id TEXT NOT NULL,
    project TEXT NOT NULL,
    -- For a status: its branch, and the key of that one's change set.
    branch TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Since when it has been waiting; NULL once it is sent or given up.
    due_at BIGINT,
    -- It grows with each cause to send again, so that one that comes during a delivery is not lost.
    generation BIGINT NOT NULL,
    tries BIGINT NOT NULL,
    error TEXT,
    PRIMARY KEY (run_id, connection_id)
);
CREATE TABLE outlines (
    project TEXT NOT NULL,
    line TEXT NOT NULL,
    test_id TEXT NOT NULL,
    -- JSON.
    outline TEXT NOT NULL,
    PRIMARY KEY (project, line, test_id)
);
INSERT INTO "outlines" VALUES('stored','','crash','{"version":1,"digest":"ac2880a38a3c8eaaf241","about":{"name":"crash","file":"crash.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[{"step":2,"text":"I see \"Orders\"","subject":"the page''s text","scopes":[],"expected":"Orders","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/crash\""]],"targets":0,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','','gone','{"version":1,"digest":"cbef65602382ab0e5add","about":{"name":"gone","file":"gone.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[{"step":2,"text":"I see \"Archive\"","subject":"the page''s text","scopes":[],"expected":"Archive","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/old-page\""]],"targets":0,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','','healed','{"version":1,"digest":"73cee4c9673d1e9bfe9b","about":{"name":"healed","file":"healed.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Note kept\"","subject":"the page''s text","scopes":[],"expected":"Note kept","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/note.html\""],[2,"I click the \"Save\" button"]],"targets":1,"fragile":[[2,"a heal that nobody has accepted"]]}');
INSERT INTO "outlines" VALUES('stored','','no-row','{"version":1,"digest":"371674fd8126047be104","about":{"name":"no-row","file":"no-row.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\" in the row \"Elm stool\""]],"targets":1,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','','planned','{"version":1,"digest":"82634649fbac9714a2d3","about":{"name":"planned","file":"planned.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Oak tray removed\"","subject":"the page''s text","scopes":[],"expected":"Oak tray removed","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/cart.html\""],[2,"I remove the oak tray from the cart"]],"targets":0,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','','secret','{"version":1,"digest":"27286e14d89fc1b0f0ae","about":{"name":"secret","file":"secret.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":4,"text":"I see \"Welcome\"","subject":"the page''s text","scopes":[],"expected":"Welcome","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/door.html\""],[2,"I type \"{{secret.password}}\" into \"Password\""],[3,"I click \"Enter\""]],"targets":2,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','','taught','{"version":1,"digest":"43e7c722a75f6dc38b2f","about":{"name":"taught","file":"taught.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":2,"text":"I see \"Report ready\"","subject":"the page''s text","scopes":[],"expected":"Report ready","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/late.html\""]],"targets":0,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','','twice','{"version":1,"digest":"9070b5ee8badea456f7b","about":{"name":"twice","file":"twice.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]},"skip":null,"checks":[],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\""]],"targets":1,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','','weak','{"version":1,"digest":"34a660681113ad3c29d6","about":{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Cart\"","subject":"the page''s text","scopes":[],"expected":"Cart","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\" in the row \"Pine bowl\""]],"targets":1,"fragile":[]}');
INSERT INTO "outlines" VALUES('stored','SHOP-7','weak','{"version":1,"digest":"633b437a25bf764c393e","about":{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]},"skip":null,"checks":[{"step":3,"text":"I see \"Pine bowl removed\"","subject":"the page''s text","scopes":[],"expected":"Pine bowl removed","grip":"contains","optional":false,"accepted":[]}],"actions":[[1,"I open \"/cart.html\""],[2,"I click \"Remove\" in the row \"Pine bowl\""]],"targets":1,"fragile":[]}');
CREATE TABLE passes (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    test_id TEXT NOT NULL,
    edition TEXT NOT NULL,
    run_id TEXT NOT NULL,
    PRIMARY KEY (project, name, test_id, edition)
);
INSERT INTO "passes" VALUES('stored','SHOP-7','weak','424c0ea4f073e078ebd7','20270102-073814-l762f7');
CREATE TABLE proposals (
    change_set TEXT NOT NULL REFERENCES change_sets (id),
    path TEXT NOT NULL,
    -- JSON: its versions, its author and its decision.
    facts TEXT NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (change_set, path)
);
INSERT INTO "proposals" VALUES('f6opftz4qu','gone.test.yaml','{"base":"3a22f9a1c5d382d4bd48","version":"f4e465c05a754db96f31","by":"admin","at":1798875494779,"branch":"SHOP-7","note":"","decision":null}',X'746167733A205B7265645D0A73746570733A0A20202D2049206F70656E20222F636172742E68746D6C220A20202D204920736565202241726368697665220A');
INSERT INTO "proposals" VALUES('f6opftz4qu','weak.test.yaml','{"base":"d84728fb225b0e205426","version":"182c8ee09c1cccf23e97","by":"admin","at":1798875494779,"branch":"SHOP-7","note":"","decision":{"accepted":true,"recordings":{"recordings/weak.recording.yaml":"5f622b5e1652a16c63be"},"by":"admin","at":1798875495027}}',X'746167733A205B677265656E5D0A73746570733A0A20202D2049206F70656E20222F636172742E68746D6C220A20202D204920636C69636B202252656D6F76652220696E2074686520726F77202250696E6520626F776C220A20202D204920736565202250696E6520626F776C2072656D6F766564220A');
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
, flaky BIGINT NOT NULL DEFAULT 0, message TEXT, line TEXT NOT NULL DEFAULT '');
INSERT INTO "results" VALUES('stored
local
chromium','crash',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.5','b2','main','product_bug mismatch 2 I see "Orders"
GET /crash',0,'could not see "Orders"','');
INSERT INTO "results" VALUES('stored
local
chromium','gone',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.10','b2','main','outdated_test mismatch 2 I see "Archive"
/old-page',0,'could not see "Archive"','');
INSERT INTO "results" VALUES('stored
local
chromium','healed',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.2','b2','main',NULL,0,NULL,'');
INSERT INTO "results" VALUES('stored
local
chromium','no-row',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.11','b2','main','test_data no_scope 2 I click "Remove" in the row "Elm stool"
the row "Elm stool"',0,'could not find the row "Elm stool" to look in','');
INSERT INTO "results" VALUES('stored
local
chromium','planned',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.3','b2','main',NULL,0,NULL,'');
INSERT INTO "results" VALUES('stored
local
chromium','secret',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.1','b2','main',NULL,0,NULL,'');
INSERT INTO "results" VALUES('stored
local
chromium','taught',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.8','b2','main',NULL,0,NULL,'');
INSERT INTO "results" VALUES('stored
local
chromium','twice',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.12','b2','main','test_data ambiguous 2 I click "Remove"
I click "Remove" on /cart.html',0,'"Remove" is ambiguous, as it names 2 elements: (1) the "Remove" button in the row "Oak tray", (2) the "Remove" button in the row "Pine bowl". Add a scope such as `in the row "…"`, or say `the first`','');
INSERT INTO "results" VALUES('stored
local
chromium','weak',1798875489491,'20270102-073809-dpmf9x','20270102-073809-dpmf9x.4','b2','main',NULL,0,NULL,'');
INSERT INTO "results" VALUES('stored
local
chromium','weak',1798875494821,'20270102-073814-l762f7','20270102-073814-l762f7.1','c3','SHOP-7',NULL,0,NULL,'SHOP-7');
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
, trace_id TEXT, idempotency_key TEXT, digest TEXT, seeded BIGINT NOT NULL DEFAULT 0);
INSERT INTO "runs" VALUES('20270102-073809-dpmf9x','stored','local','http://127.0.0.1:17391','chromium','','finished',NULL,'b2','{"commit":"b2","branch":"main","base_branch":null,"pr":null,"triggered_by":"ann","deployment":null,"purpose":null,"plan":null,"gated":false,"stored":true}','{"verdict":"broken","headline":"1 issue to fix, 2 tests blocked by setup, 1 test to update","summary":"5 of 9 tests passed. The review used 3 reruns.","findings":[{"section":"issues","diagnosis":{"test":"crash","cause":"product_bug","confidence":"high","summary":"GET /crash answered 500","evidence":["GET /crash answered 500","step 2 has not passed here before"],"suggestion":null,"key":"GET /crash"},"tests":["crash"],"intermittent":false,"shown_at":[1,2]},{"section":"setup","diagnosis":{"test":"no-row","cause":"test_data","confidence":"medium","summary":"the data that the test needs is not there: could not find the row \"Elm stool\" to look in","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"restore it, or let the test create it","key":"the row \"Elm stool\""},"tests":["no-row"],"intermittent":false,"shown_at":[2,2]},{"section":"setup","diagnosis":{"test":"twice","cause":"test_data","confidence":"medium","summary":"the data is there twice: \"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"remove the duplicate, or use {{unique}}","key":"I click \"Remove\" on /cart.html"},"tests":["twice"],"intermittent":false,"shown_at":[2,2]},{"section":"tests_to_update","diagnosis":{"test":"gone","cause":"outdated_test","confidence":"medium","summary":"the page is gone: GET /old-page answered 404","evidence":["GET /old-page answered 404","step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"open the page''s new address","key":"/old-page"},"tests":["gone"],"intermittent":false,"shown_at":[2,2]}],"diagnoses":[{"test":"crash","cause":"product_bug","confidence":"high","summary":"GET /crash answered 500","evidence":["GET /crash answered 500","step 2 has not passed here before"],"suggestion":null,"key":"GET /crash"},{"test":"gone","cause":"outdated_test","confidence":"medium","summary":"the page is gone: GET /old-page answered 404","evidence":["GET /old-page answered 404","step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"open the page''s new address","key":"/old-page"},{"test":"no-row","cause":"test_data","confidence":"medium","summary":"the data that the test needs is not there: could not find the row \"Elm stool\" to look in","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"restore it, or let the test create it","key":"the row \"Elm stool\""},{"test":"twice","cause":"test_data","confidence":"medium","summary":"the data is there twice: \"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","evidence":["step 2 has not passed here before","attempt 2 failed: the page may only have been late"],"suggestion":"remove the duplicate, or use {{unique}}","key":"I click \"Remove\" on /cart.html"}],"regressions":[],"excused":[],"weak":["weak"],"usage":{"calls":0,"tokens":0,"cost":null}}',1798875489491,1798875494649,'9912f92d176ae21ddeeb6819b0c6bd51','98ac0ef24ddce66fe4bb7d1228edf118','5bbfec35bf21329ef93b1c1576c634346dfc191a66b7a8eb911c98f2fa7732eb',0);
INSERT INTO "runs" VALUES('20270102-073814-l762f7','stored','local','http://127.0.0.1:17391','chromium','','finished',NULL,'c3','{"commit":"c3","branch":"SHOP-7","base_branch":null,"pr":null,"triggered_by":"ann","deployment":null,"purpose":null,"plan":null,"gated":false,"stored":true,"proposals":"e59f5af1704d3695f0a2"}','{"verdict":"verified","headline":"1 test passed","summary":"1 of 1 test passed.","findings":[],"diagnoses":[],"regressions":[],"excused":[],"usage":{"calls":0,"tokens":0,"cost":null}}',1798875494821,1798875494920,'c046a9f269740be2bb07e55024341445','3c53a37de78961c718315a87e75db8c9','707dad540ed69983f8d31ae5fd57f5547ff30e2c77c5adcd67b2f86b49d1c1ac',0);
CREATE TABLE schedules (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    due_at BIGINT NOT NULL,
    -- JSON.
    schedule TEXT NOT NULL,
    PRIMARY KEY (project, name)
);
INSERT INTO "schedules" VALUES('stored','leap-day',1835416800000,'{"project":"stored","name":"leap-day","cron":"0 6 29 2 *","zone":"UTC","plan":null,"environment":null,"due_at":1835416800000,"last_run":null,"error":null}');
CREATE TABLE secrets (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    -- Encrypted.
    content BYTEA NOT NULL,
    PRIMARY KEY (project, name)
);
INSERT INTO "secrets" VALUES('stored','DOOR_PASSWORD',X'98737234AC8A33F4C6B76B6AAE8862EA337765F52D1BFF9CF5D03D22E06CCDBD5ED9C0878DECF0FCB8F101');
CREATE TABLE sessions (
    -- SHA-256 of the cookie.
    hash TEXT PRIMARY KEY,
    token_hash TEXT NOT NULL,
    expires_at BIGINT NOT NULL
);
CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
INSERT INTO "settings" VALUES('fleet','1uitd7w6');
INSERT INTO "settings" VALUES('key','e1a33e4d22c7231e68921580cc165383093c2cac7da79d45857d249901');
CREATE TABLE steps (
    attempt_id TEXT NOT NULL REFERENCES attempts (id),
    number BIGINT NOT NULL,
    -- JSON, both.
    result TEXT NOT NULL,
    evidence TEXT NOT NULL,
    PRIMARY KEY (attempt_id, number)
);
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.1',1,'{"number":1,"text":"I open \"/door.html\"","place":{"file":"secret.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":38,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/1-1.html"}','{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/door.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875489639,"duration_ms":20}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.1',2,'{"number":2,"text":"I type \"{{secret.password}}\" into \"Password\"","place":{"file":"secret.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":17,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/1-2.html"}','{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Password\" field","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":true}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.1',3,'{"number":3,"text":"I click \"Enter\"","place":{"file":"secret.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":19,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/1-3.html"}','{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Enter\" button","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.1',4,'{"number":4,"text":"I see \"Welcome\"","place":{"file":"secret.test.yaml","line":6,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/1-3.html"}','{"url":"http://127.0.0.1:17391/door.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Welcome","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/door.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/door.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[9,"Welcome"]],"wholes":[[8,"Welcome"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.2',1,'{"number":1,"text":"I open \"/note.html\"","place":{"file":"healed.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":22,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/2-1.html"}','{"url":"http://127.0.0.1:17391/note.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/note.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875489644,"duration_ms":15}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.2',2,'{"number":2,"text":"I click the \"Save\" button","place":{"file":"healed.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"heal","failure":null,"note":null,"heals":[{"from":"the \"Save\" button","to":"the \"Save changes\" button","score":1.0,"margin":0.65,"by":"rules"}],"given":[{"heal":"Save changes"}],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":91,"picture":"evidence/20270102-073809-dpmf9x/2-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/2-2.html"}','{"url":"http://127.0.0.1:17391/note.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Save changes\" button in the \"Notes\" section","why":"the step''s words name nothing, and the recorded element has become this","by":"heal","confidence":"medium","frame":[],"runners_up":[],"secret":false}],"checks":[],"heals":[{"recorded":{"role":"button","names":["Save"],"tag":"button","type":"submit","id":"keep","page":"/note.html","submits":"/note.html","before":"Title","section":"Notes","place":"223 80 46 21"},"controls":[{"node":2188069612552193,"at":[9],"end":10,"role":"button","tag":"button","input_type":"submit","href":"","names":[{"source":"text","text":"Save changes"}],"text":"Save changes","values":[],"options":[],"button_like":false,"invalid":false,"editable":false,"disabled":false,"checked":null,"blocked":false,"icon":false,"secret":false,"hints":"","signals":{"id":"keep","page":"/note.html","submits":"/note.html","before":"Title","section":"Notes","place":"223 80 100 21"}}]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.2',3,'{"number":3,"text":"I see \"Note kept\"","place":{"file":"healed.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":3,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/2-2.html"}','{"url":"http://127.0.0.1:17391/note.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Note kept","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/note.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/note.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[12,"Note kept"]],"wholes":[[11,"Note kept"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.3',1,'{"number":1,"text":"I open \"/cart.html\"","place":{"file":"planned.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":42,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/3-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875489758,"duration_ms":21}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.3',2,'{"number":2,"text":"I remove the oak tray from the cart","place":{"file":"planned.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":"I click the \"Remove\" button in the row \"Oak tray\"","heals":[],"given":[{"plan":"5d9f7ac167"}],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":35,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/3-2.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Remove\" button","why":"the step''s words name it, and it is as recorded","by":"model","confidence":"medium","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.3',3,'{"number":3,"text":"I see \"Oak tray removed\"","place":{"file":"planned.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/3-2.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Oak tray removed","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[24,"Oak tray removed"]],"wholes":[[23,"Oak tray removed"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.4',1,'{"number":1,"text":"I open \"/cart.html\"","place":{"file":"weak.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":37,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/4-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875489820,"duration_ms":33}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.4',2,'{"number":2,"text":"I click \"Remove\" in the row \"Pine bowl\"","place":{"file":"weak.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":36,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/4-2.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Remove\" button","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.4',3,'{"number":3,"text":"I see \"Cart\"","place":{"file":"weak.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":2,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/4-2.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Cart","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[4,"Cart"]],"wholes":[[3,"Cart"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[4,"Cart"]],"wholes":[[3,"Cart"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.5',1,'{"number":1,"text":"I open \"/crash\"","place":{"file":"crash.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":33,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/5-1.html"}','{"url":"http://127.0.0.1:17391/crash","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/crash","kind":"document","status":500,"error":null,"stubbed":false,"started_at":1798875489877,"duration_ms":25}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.6',1,'{"number":1,"text":"I open \"/old-page\"","place":{"file":"gone.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":23,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/6-1.html"}','{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/old-page","kind":"document","status":404,"error":null,"stubbed":false,"started_at":1798875489937,"duration_ms":14}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.6',2,'{"number":2,"text":"I see \"Archive\"","place":{"file":"gone.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"mismatch","message":"could not see \"Archive\"","expected":"\"Archive\"","actual":"no such visible text","nearest":["the \"Sorry\" heading"],"signature":"451258e656"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1005,"picture":"evidence/20270102-073809-dpmf9x/6-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/6-1.html"}','{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Archive","scopes":[],"present":true}},"before":null,"after":{"url":"http://127.0.0.1:17391/old-page","title":"","language":"","http_status":404,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.5',2,'{"number":2,"text":"I see \"Orders\"","place":{"file":"crash.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"mismatch","message":"could not see \"Orders\"","expected":"\"Orders\"","actual":"no such visible text","nearest":["the \"Sorry\" heading"],"signature":"6e1db9f628"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1067,"picture":"evidence/20270102-073809-dpmf9x/5-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/5-1.html"}','{"url":"http://127.0.0.1:17391/crash","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Orders","scopes":[],"present":true}},"before":null,"after":{"url":"http://127.0.0.1:17391/crash","title":"","language":"","http_status":500,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.7',1,'{"number":1,"text":"I open \"/cart.html\"","place":{"file":"no-row.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":46,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/7-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875491049,"duration_ms":33}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.8',1,'{"number":1,"text":"I open \"/late.html\"","place":{"file":"taught.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":23,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/8-1.html"}','{"url":"http://127.0.0.1:17391/late.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/late.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875491119,"duration_ms":15}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.8',2,'{"number":2,"text":"I see \"Report ready\"","place":{"file":"taught.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":"first, by a lesson: I click \"Prepare\"","heals":[],"given":[{"lesson":"2d78092b10"}],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":26,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/8-1.html"}','{"url":"http://127.0.0.1:17391/late.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Prepare\" button","why":"the step''s words name it","by":"words","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[{"check":{"text":{"text":"Report ready","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/late.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/late.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[6,"Report ready"]],"wholes":[[5,"Report ready"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":true}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.9',1,'{"number":1,"text":"I open \"/cart.html\"","place":{"file":"twice.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":33,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/9-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875491191,"duration_ms":24}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.7',2,'{"number":2,"text":"I click \"Remove\" in the row \"Elm stool\"","place":{"file":"no-row.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"no_scope","message":"could not find the row \"Elm stool\" to look in","expected":"the row \"Elm stool\"","actual":"nothing visible has that name","nearest":["the text \"Pine bowl\"","the \"Remove\" button","the text \"Oak tray\"","the \"Cart\" heading"],"signature":"5d4e998f35"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1042,"picture":"evidence/20270102-073809-dpmf9x/7-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/7-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.9',2,'{"number":2,"text":"I click \"Remove\"","place":{"file":"twice.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"ambiguous","message":"\"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","expected":null,"actual":null,"nearest":[]},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1041,"picture":"evidence/20270102-073809-dpmf9x/9-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/9-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.10',1,'{"number":1,"text":"I open \"/old-page\"","place":{"file":"gone.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":31,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/10-1.html"}','{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/old-page","kind":"document","status":404,"error":null,"stubbed":false,"started_at":1798875492351,"duration_ms":27}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.11',1,'{"number":1,"text":"I open \"/cart.html\"","place":{"file":"no-row.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":22,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/11-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875492408,"duration_ms":17}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.10',2,'{"number":2,"text":"I see \"Archive\"","place":{"file":"gone.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"mismatch","message":"could not see \"Archive\"","expected":"\"Archive\"","actual":"no such visible text","nearest":["the \"Sorry\" heading"],"signature":"451258e656"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1020,"picture":"evidence/20270102-073809-dpmf9x/10-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/10-1.html"}','{"url":"http://127.0.0.1:17391/old-page","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Archive","scopes":[],"present":true}},"before":null,"after":{"url":"http://127.0.0.1:17391/old-page","title":"","language":"","http_status":404,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.11',2,'{"number":2,"text":"I click \"Remove\" in the row \"Elm stool\"","place":{"file":"no-row.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"no_scope","message":"could not find the row \"Elm stool\" to look in","expected":"the row \"Elm stool\"","actual":"nothing visible has that name","nearest":["the text \"Pine bowl\"","the \"Remove\" button","the text \"Oak tray\"","the \"Cart\" heading"],"signature":"5d4e998f35"},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1027,"picture":"evidence/20270102-073809-dpmf9x/11-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/11-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.12',1,'{"number":1,"text":"I open \"/cart.html\"","place":{"file":"twice.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":50,"picture":null,"snapshot":"evidence/20270102-073809-dpmf9x/12-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875493475,"duration_ms":25}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073809-dpmf9x.12',2,'{"number":2,"text":"I click \"Remove\"","place":{"file":"twice.test.yaml","line":4,"column":5},"clean_up":false,"status":"failed","mode":"grammar","failure":{"kind":"ambiguous","message":"\"Remove\" is ambiguous, as it names 2 elements: (1) the \"Remove\" button in the row \"Oak tray\", (2) the \"Remove\" button in the row \"Pine bowl\". Add a scope such as `in the row \"…\"`, or say `the first`","expected":null,"actual":null,"nearest":[]},"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1057,"picture":"evidence/20270102-073809-dpmf9x/12-2.jpg","snapshot":"evidence/20270102-073809-dpmf9x/12-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[],"controls":[{"pointer":{"role":"button","name":"Remove","row":"Oak tray","section":"Cart"},"place":[107,83,66,21]},{"pointer":{"role":"button","name":"Remove","row":"Pine bowl","section":"Cart"},"place":[107,108,66,21]}],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073814-l762f7.1',1,'{"number":1,"text":"I open \"/cart.html\"","place":{"file":"weak.test.yaml","line":3,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":23,"picture":null,"snapshot":"evidence/20270102-073814-l762f7/1-1.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[{"method":"GET","url":"http://127.0.0.1:17391/cart.html","kind":"document","status":200,"error":null,"stubbed":false,"started_at":1798875494854,"duration_ms":15}],"choices":[],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073814-l762f7.1',2,'{"number":2,"text":"I click \"Remove\" in the row \"Pine bowl\"","place":{"file":"weak.test.yaml","line":4,"column":5},"clean_up":false,"status":"passed","mode":"replay","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":21,"picture":null,"snapshot":"evidence/20270102-073814-l762f7/1-2.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[{"element":"the \"Remove\" button","why":"the step''s words name it, and it is as recorded","by":"recording","confidence":"high","frame":[],"runners_up":[],"secret":false}],"checks":[],"viewport":[1280,720],"missing":[]}');
INSERT INTO "steps" VALUES('20270102-073814-l762f7.1',3,'{"number":3,"text":"I see \"Pine bowl removed\"","place":{"file":"weak.test.yaml","line":5,"column":5},"clean_up":false,"status":"passed","mode":"grammar","failure":null,"note":null,"heals":[],"usage":{"calls":0,"tokens":0,"cost":null},"duration_ms":1,"picture":null,"snapshot":"evidence/20270102-073814-l762f7/1-2.html"}','{"url":"http://127.0.0.1:17391/cart.html","console":[],"errors":[],"requests":[],"choices":[],"checks":[{"check":{"text":{"text":"Pine bowl removed","scopes":[],"present":true}},"before":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"after":{"url":"http://127.0.0.1:17391/cart.html","title":"","language":"","http_status":200,"blank":false,"partial":false,"invalid_selector":false,"passages":[{"frame":[],"pieces":[[24,"Pine bowl removed"]],"wholes":[[23,"Pine bowl removed"]]}],"elements":[],"areas":[],"columns":[],"downloads":[],"origin":"http://127.0.0.1:17391","frame_origins":[]},"whole":false}],"viewport":[1280,720],"missing":[]}');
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
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','crash','{"name":"crash","file":"crash.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"ac2880a38a3c8eaaf241"}','failed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','gone','{"name":"gone","file":"gone.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"cbef65602382ab0e5add"}','failed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','healed','{"name":"healed","file":"healed.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"73cee4c9673d1e9bfe9b"}','passed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','no-row','{"name":"no-row","file":"no-row.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"371674fd8126047be104"}','failed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','planned','{"name":"planned","file":"planned.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"82634649fbac9714a2d3"}','passed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','secret','{"name":"secret","file":"secret.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"27286e14d89fc1b0f0ae"}','passed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','taught','{"name":"taught","file":"taught.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"43e7c722a75f6dc38b2f"}','passed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','twice','{"name":"twice","file":"twice.test.yaml","domain":"","priority":"medium","tags":["red"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"9070b5ee8badea456f7b"}','failed',NULL);
INSERT INTO "tests" VALUES('20270102-073809-dpmf9x','weak','{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"34a660681113ad3c29d6"}','passed',NULL);
INSERT INTO "tests" VALUES('20270102-073814-l762f7','weak','{"name":"weak","file":"weak.test.yaml","domain":"","priority":"medium","tags":["green"],"tickets":[]}','{"login":null,"needs":[],"never_rerun":false,"digest":"633b437a25bf764c393e","edition":"424c0ea4f073e078ebd7"}','passed',NULL);
CREATE TABLE todos (
    id INTEGER PRIMARY KEY,
    environment TEXT NOT NULL,
    need TEXT NOT NULL,
    summary TEXT NOT NULL,
    occurrences BIGINT NOT NULL,
    last_run TEXT NOT NULL REFERENCES runs (id),
    done_at BIGINT
, project TEXT NOT NULL DEFAULT '');
INSERT INTO "todos" VALUES(1,'local','the row "Elm stool"','the data that the test needs is not there: could not find the row "Elm stool" to look in; restore it, or let the test create it',1,'20270102-073809-dpmf9x',NULL,'stored');
INSERT INTO "todos" VALUES(2,'local','I click "Remove" on /cart.html','the data is there twice: "Remove" is ambiguous, as it names 2 elements: (1) the "Remove" button in the row "Oak tray", (2) the "Remove" button in the row "Pine bowl". Add a scope such as `in the row "…"`, or say `the first`; remove the duplicate, or use {{unique}}',1,'20270102-073809-dpmf9x',NULL,'stored');
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    -- SHA-256.
    hash TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    -- JSON.
    projects TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT
);
INSERT INTO "tokens" VALUES('wl30lsly2u','admin','267dd049e1aec8b1a089856dd6229ccc8234a0a65cf5d644f60b1f59cbacf49a','admin','[]',1798875486449,NULL);
INSERT INTO "tokens" VALUES('al7989ezet','reader','6253a3424f23a5c6b75fc9858ecb68e428dca0e26ea8989fd972648743620017','read-only','[]',1798875489432,NULL);
CREATE TABLE triages (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    -- JSON.
    triage TEXT NOT NULL
);
CREATE TABLE versions (
    project TEXT NOT NULL,
    test_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    setting TEXT NOT NULL,
    run_id TEXT NOT NULL,
    at BIGINT NOT NULL,
    status TEXT NOT NULL,
    -- The latest attempt in which no step failed.
    whole TEXT,
    -- JSON: the strength of its checks, and what it touched.
    survey TEXT,
    surveyed_at BIGINT NOT NULL,
    PRIMARY KEY (project, test_id, digest)
);
INSERT INTO "versions" VALUES('stored','crash','ac2880a38a3c8eaaf241','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'failed',NULL,NULL,0);
INSERT INTO "versions" VALUES('stored','gone','cbef65602382ab0e5add','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'failed',NULL,NULL,0);
INSERT INTO "versions" VALUES('stored','healed','73cee4c9673d1e9bfe9b','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'passed','20270102-073809-dpmf9x.2','{"version":1,"run":"20270102-073809-dpmf9x","checks":[{"step":3,"text":"I see \"Note kept\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/note.html":"evidence/20270102-073809-dpmf9x/2-2.html"},"calls":{},"controls":["/note.html","note kept","save","save changes"],"fields":{}}',1798875494647);
INSERT INTO "versions" VALUES('stored','no-row','371674fd8126047be104','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'failed',NULL,NULL,0);
INSERT INTO "versions" VALUES('stored','planned','82634649fbac9714a2d3','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'passed','20270102-073809-dpmf9x.3','{"version":1,"run":"20270102-073809-dpmf9x","checks":[{"step":3,"text":"I see \"Oak tray removed\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/cart.html":"evidence/20270102-073809-dpmf9x/3-2.html"},"calls":{},"controls":["/cart.html","oak tray removed","remove"],"fields":{}}',1798875494647);
INSERT INTO "versions" VALUES('stored','secret','27286e14d89fc1b0f0ae','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'passed','20270102-073809-dpmf9x.1','{"version":1,"run":"20270102-073809-dpmf9x","checks":[{"step":4,"text":"I see \"Welcome\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/door.html":"evidence/20270102-073809-dpmf9x/1-3.html"},"calls":{},"controls":["/door.html","enter","password","welcome","{{secret.password}}"],"fields":{}}',1798875494647);
INSERT INTO "versions" VALUES('stored','taught','43e7c722a75f6dc38b2f','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'passed','20270102-073809-dpmf9x.8','{"version":1,"run":"20270102-073809-dpmf9x","checks":[{"step":2,"text":"I see \"Report ready\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/late.html":"evidence/20270102-073809-dpmf9x/8-1.html"},"calls":{},"controls":["/late.html","prepare","report ready"],"fields":{}}',1798875494647);
INSERT INTO "versions" VALUES('stored','twice','9070b5ee8badea456f7b','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'failed',NULL,NULL,0);
INSERT INTO "versions" VALUES('stored','weak','34a660681113ad3c29d6','stored
local
chromium','20270102-073809-dpmf9x',1798875489491,'passed','20270102-073809-dpmf9x.4','{"version":1,"run":"20270102-073809-dpmf9x","checks":[{"step":3,"text":"I see \"Cart\"","grade":"weak","why":"it was already true before step 2 (I click \"Remove\" in the row \"Pine bowl\")","tighten":"check something that the action changes; if this must stay as it was, put `still` in the sentence","confirmed":true}],"screens":{"/cart.html":"evidence/20270102-073809-dpmf9x/4-2.html"},"calls":{},"controls":["/cart.html","cart","pine bowl","remove"],"fields":{}}',1798875494647);
INSERT INTO "versions" VALUES('stored','weak','633b437a25bf764c393e','stored
local
chromium','20270102-073814-l762f7',1798875494821,'passed','20270102-073814-l762f7.1','{"version":1,"run":"20270102-073814-l762f7","checks":[{"step":3,"text":"I see \"Pine bowl removed\"","grade":"seen_fail","why":"it fails when it expects something else","tighten":null,"confirmed":true}],"screens":{"/cart.html":"evidence/20270102-073814-l762f7/1-2.html"},"calls":{},"controls":["/cart.html","pine bowl","pine bowl removed","remove"],"fields":{}}',1798875494912);
CREATE INDEX runs_by_time ON runs (started_at);
CREATE INDEX runs_by_commit ON runs (commit_id);
CREATE INDEX runs_by_state ON runs (state);
CREATE INDEX attempts_by_run ON attempts (run_id, started_at);
CREATE INDEX results_by_test ON results (setting, test_id, at);
CREATE INDEX results_by_branch ON results (setting, branch);
CREATE INDEX journal_by_run ON journal (run_id, id);
CREATE UNIQUE INDEX runs_by_key ON runs (project, idempotency_key);
CREATE INDEX runs_by_project ON runs (project, started_at);
CREATE INDEX attempts_with_evidence ON attempts (started_at) WHERE pruned = 0;
CREATE INDEX results_by_attempt ON results (attempt_id);
CREATE UNIQUE INDEX todos_open ON todos (project, environment, need) WHERE done_at IS NULL;
CREATE INDEX listings_by_time ON listings (started_at);
CREATE INDEX attempts_by_test ON attempts (run_id, test_id);
CREATE INDEX marks_by_run ON marks (run_id);
CREATE INDEX confirmations_by_run ON confirmations (run_id);
CREATE INDEX chat_by_run ON chat (run_id);
CREATE INDEX runs_with_defects ON runs (project, started_at) WHERE seeded = 1;
CREATE INDEX triages_by_project ON triages (project);
CREATE UNIQUE INDEX change_sets_open ON change_sets (project, name) WHERE state = 'open';
CREATE INDEX change_sets_by_name ON change_sets (project, name, opened_at);
CREATE UNIQUE INDEX connections_by_name ON connections (project, name);
CREATE INDEX outbox_due ON outbox (connection_id, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX outbox_by_name ON outbox (project, name);
CREATE INDEX outbox_by_connection ON outbox (connection_id, run_id);
COMMIT;
