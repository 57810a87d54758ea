// Any bytes are refused, or give each user a group or none, and finite features.

#include <algorithm>
#include <cmath>

#include "sim/input/features.h"
#include "sim/input/groups.h"
#include "tests/fuzz/fuzz_file.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using linkloop::Insist;
  linkloop::EventLog log;
  for (const char* id : {"ann", "bob", "7"}) log.AddUser(id);
  log.folds_ids = size % 2 == 1;
  linkloop::proto::Input input;
  input.set_features(linkloop::FuzzFile(data, size));
  if (ReadGroups(linkloop::GroupTable(input.features(), ""), log).ok()) {
    Insist(log.groups.of.size() == 3 && std::ranges::max(log.groups.of) <= log.groups.count);
  }
  if (ReadFeatures(input, linkloop::Strangers::kAdd, log).ok()) {
    Insist(log.features.values.size() == log.features.width * log.ids.size());
    Insist(
        std::ranges::all_of(log.features.values, [](float value) { return std::isfinite(value); }));
  }
  return 0;
}
