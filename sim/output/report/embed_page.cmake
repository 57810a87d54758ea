# Writes OUTPUT, a C++ file that holds the report's page with everything that the page includes.
# PAGE is the folder of its sources, and CHART_JS the charting library.

file(READ ${PAGE}/page.html page)
string(REGEX MATCHALL "{{[a-z.]+\\.(css|js)}}" marks "${page}")
foreach(mark IN LISTS marks)
  string(REGEX REPLACE "[{}]" "" name ${mark})
  if(name STREQUAL "chart.min.js")
    file(READ ${CHART_JS} part)
  else()
    file(READ ${PAGE}/${name} part)
  endif()
  string(REPLACE ${mark} "${part}" page "${page}")
endforeach()
file(WRITE ${OUTPUT}
  "namespace linkloop {\nextern const char* const kReportPage = R\"page(${page})page\";\n}\n")
