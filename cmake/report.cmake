# The report module, with its page and the libraries that the page draws with compiled in.
find_file(D3_SCRIPT d3.min.js PATHS /usr/share/nodejs/d3/dist REQUIRED)
find_file(D3_LICENCE node-d3/copyright PATHS /usr/share/doc REQUIRED)
find_file(THREE_SCRIPT three.min.js PATHS /usr/share/javascript/three REQUIRED)
find_file(THREE_LICENCE libjs-three/copyright PATHS /usr/share/doc REQUIRED)
file(GLOB page_scripts CONFIGURE_DEPENDS src/report/page/*/*.js)

auricle_module(report PUBLIC auricle::simulation auricle::pinn nlohmann_json::nlohmann_json)
set_target_properties(auricle_report PROPERTIES UNITY_BUILD ON)  # The JSON header is compiled once.
auricle_embed(auricle_report auricle::report::head_files
  src/report/page/head.html src/report/page/style.css)
auricle_embed(auricle_report auricle::report::script_files ${page_scripts} src/report/page/main.js)
auricle_embed(auricle_report auricle::report::d3_files ${D3_LICENCE} ${D3_SCRIPT})
auricle_embed(auricle_report auricle::report::three_files ${THREE_LICENCE} ${THREE_SCRIPT})
