// The predictors by name.

#ifndef LINKLOOP_CORE_PREDICT_CATALOGUE_H_
#define LINKLOOP_CORE_PREDICT_CATALOGUE_H_

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "core/predict/predictor.h"

namespace linkloop {

PredictorKind RandomKind();
PredictorKind PopularityKind();
PredictorKind CommonNeighborsKind();
PredictorKind JaccardKind();
PredictorKind AdamicAdarKind();
PredictorKind LocalPathKind();
PredictorKind KatzKind();
PredictorKind GlobalLhnKind();
PredictorKind MatrixForestKind();
PredictorKind PageRankKind();
PredictorKind SalsaKind();
PredictorKind UserKnnKind();
PredictorKind ItemKnnKind();
PredictorKind ImplicitMfKind();
PredictorKind ContentKind();
PredictorKind ShortestPathKind();
PredictorKind SplrKind();
PredictorKind FactBlrKind();
PredictorKind CbcfKind();
PredictorKind CbcfPlusKind();

PredictorOption WarmStartOption();

using SharedKind = std::shared_ptr<const PredictorKind>;

// Those above, and then any that a program has added.
std::vector<SharedKind> PredictorKinds();

// Lists a predictor of the caller's too. Its name must be new, and
// free of the marks that separate predictors and options.
absl::StatusOr<SharedKind> AddPredictor(PredictorKind kind);

void RemovePredictor(const SharedKind& kind);

// Such as "a number from 0 to 1".
std::string DescribeValues(const PredictorOption& option);

// A predictor with all its options settled.
struct PredictorSpec {
  // Reads `name:option=value:option=value`.
  static absl::StatusOr<PredictorSpec> Parse(absl::string_view text);

  // The same form.
  std::string ToString(bool with_defaults = true) const;

  std::unique_ptr<Predictor> Make() const { return kind->make(settings); }

  SharedKind kind;
  Settings settings;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_CATALOGUE_H_
