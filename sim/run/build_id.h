#ifndef LINKLOOP_SIM_RUN_BUILD_ID_H_
#define LINKLOOP_SIM_RUN_BUILD_ID_H_

namespace linkloop {

// A hash of the source code, which cmake/build_id.cmake writes. Rows from two builds that differ in
// it are never mixed, since an algorithm can change within one version number.
extern const char* const kBuildId;

}  // namespace linkloop

#endif  // LINKLOOP_SIM_RUN_BUILD_ID_H_
