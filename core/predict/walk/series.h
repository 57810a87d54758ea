#ifndef LINKLOOP_CORE_PREDICT_WALK_SERIES_H_
#define LINKLOOP_CORE_PREDICT_WALK_SERIES_H_

#include <limits>

namespace linkloop {

// Follows a sum whose terms come to shrink geometrically.
class Series {
 public:
  void Add(double term) {
    previous_ = last_;
    last_ = term;
    sum_ += term;
  }

  // Whether all that is to come, judged by the last two terms, is within this share of the sum.
  bool Within(double share) const {
    return last_ <= std::numeric_limits<float>::epsilon() * share * sum_ ||
           (last_ < previous_ && last_ / (previous_ - last_) * last_ <= share * sum_);
  }

 private:
  double previous_ = 0;
  double last_ = 0;
  double sum_ = 0;
};

}  // namespace linkloop

#endif  // LINKLOOP_CORE_PREDICT_WALK_SERIES_H_
