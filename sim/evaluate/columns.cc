#include "sim/evaluate/columns.h"

#include <array>

#include "proto/notes.pb.h"
#include "proto/trace.pb.h"

namespace linkloop {

std::string ScoreColumn::help() const {
  if (!own_help.empty()) return std::string(own_help);
  return proto::Measures::descriptor()
      ->FindFieldByName(std::string(name))
      ->options()
      .GetExtension(proto::help);
}

std::span<const ScoreColumn> ScoreColumns() {
  using enum ScoreColumn::Topic;
  static const auto columns = std::to_array<ScoreColumn>({
      {"precision", kAccuracy, "test links in the lists, over top-k times all users"},
      {"coverage", kAccuracy, "share of users whose list is not empty"},
      {"auc", kAccuracy, "chance that a test link scores above a non-link"},
      {"arsl", kNetwork, "mean of 1 / distance over ordered pairs, 0 if unreachable"},
      {"rd", kNetwork, "1 / diameter"},
      {"rae", kNetwork, "1 / mean eccentricity"},
      {"mpd", kLists, ""},
      {"idgc", kNetwork, "1 - Gini index of in-degree"},
      {"odgc", kNetwork, "1 - Gini index of out-degree"},
      {"dgc", kNetwork, "1 - Gini index of in- plus out-degree"},
      {"pgc", kLists, ""},
      {"aew", kLists, ""},
      {"ccc", kNetwork, "1 - share of paths u->v->w that have the link u->w"},
      {"ccc_cyclic", kNetwork, "1 - share of them that have the link w->u"},
      {"mc", kNetwork, ""},
      {"icgc", kNetwork, ""},
      {"ltn", kLists, ""},
      {"unexp", kLists, ""},
      {"ild", kLists, ""},
      {"crecall", kLists, ""},
      {"err_ia", kAccuracy, ""},
  });
  return columns;
}

}  // namespace linkloop
