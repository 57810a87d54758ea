# Writes OUTPUT, a C++ file that holds a hash of the sources under ROOT that decide a run's numbers.

file(GLOB_RECURSE sources RELATIVE ${ROOT}
     ${ROOT}/core/*.cc ${ROOT}/core/*.h ${ROOT}/sim/*.cc ${ROOT}/sim/*.h ${ROOT}/proto/*.proto)
foreach(source IN LISTS sources)
  file(SHA256 ${ROOT}/${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 id "${hashes}")
string(SUBSTRING ${id} 0 12 id)
file(WRITE ${OUTPUT} "namespace linkloop {\nextern const char* const kBuildId = \"${id}\";\n}\n")
