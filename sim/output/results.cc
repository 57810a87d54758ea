#include "sim/output/results.h"

#include "core/status.h"
#include "sim/output/report/section.h"
#include "sim/output/trace_reader.h"
#include "sim/scenario/plan.h"

namespace linkloop {

absl::Status ResultWriter::Add(const RunFolder& study) {
  LINKLOOP_ASSIGN(const Trace trace, ReadTrace(study.trace()));
  const proto::Header& header = trace.header();
  if (header.has_unfinished()) return Damaged(study.trace());
  LINKLOOP_TRY(WriteTraceCsv(trace, study.trace_csv()));
  LINKLOOP_ASSIGN(const uint32_t baseline,
                  FindArm(header.scenario(), header.scenario().baseline()));
  Results results = {{Summarise(trace, baseline)}, {}, study.report()};
  const Summary& summary = results.summaries.front();
  LINKLOOP_TRY(WriteSummaryCsv(results.summaries, study.summary_csv()));
  LINKLOOP_ASSIGN(const Standings standings, ReadStandings(study, header, summary.step));
  if (!header.input().group().empty())
    LINKLOOP_TRY(WriteMixingCsv(header, standings, study.mixing_csv()));
  *results.report.add_run() = SectionFor(trace, summary, standings);

  all_.summaries.push_back(summary);
  *all_.report.add_run() = results.report.run(0);
  several_ = study.root() != root_.root();
  return several_ ? WriteReport(results) : absl::OkStatus();
}

absl::StatusOr<Results> ResultWriter::Finish() {
  if (several_) LINKLOOP_TRY(WriteSummaryCsv(all_.summaries, root_.summary_csv()));
  LINKLOOP_TRY(WriteReport(all_));
  return std::move(all_);
}

}  // namespace linkloop
