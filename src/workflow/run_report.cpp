#include "workflow/run_report.hpp"

#include <fstream>

#include "report/page.hpp"

namespace auricle::workflow {
namespace {

constexpr std::string_view kReportFile = "report.html";
constexpr std::streamoff kLargestReport = 10'000'000;
constexpr std::size_t kMostCurveBytes = 5'000'000;

void write_report(const io::Json& data, const io::Path& path) {
  std::ofstream out(path, std::ios::binary);
  report::write_page(data, out);
  if (out.tellp() >= kLargestReport) throw std::runtime_error("it would pass 10 MB");
  out.close();
  if (!out) throw std::runtime_error("it could not be written");
}

/// A page can tell the result without its pictures.
io::Json pictures_or_cause(const std::function<io::Json()>& pictures) {
  try {
    return pictures();
  } catch (const std::exception& error) {
    return {{"failure", error.what()}};
  }
}

/// The first of the curves: thinning the list would leave every specimen with gaps.
io::Json drawn_curves(const io::Json& curves) {
  io::Json drawn = io::Json::array();
  std::size_t bytes = 0;
  for (const io::Json& curve : curves) {
    if (drawn.size() == report::kLongestList || bytes > kMostCurveBytes) break;
    drawn.push_back(curve);
    bytes += curve.dump(-1, ' ', false, io::Json::error_handler_t::replace).size();
  }
  return drawn;
}

std::string stage_page(const RunFolder& folder, const io::Json& details,
                       const std::function<io::Json()>& pictures) {
  const io::Path staged = folder.stage(kReportFile);
  try {
    io::Json data = pictures_or_cause(pictures);
    data["result"] = folder.shared_fields();
    data["result"].update(report::abridged(details));
    write_report(data, staged);
    return fmt::format("The report is {}\n", (folder.path() / kReportFile).string());
  } catch (const std::exception& error) {
    std::error_code ignored;
    std::filesystem::remove(staged, ignored);
    return fmt::format("Warning: the result is complete, but has no report: {}\n", error.what());
  }
}

io::Json shown_of_discovery(const io::Json& details) {
  io::Json shown;
  for (const auto& [key, value] : details.items()) {
    shown[key] = key == "curves" ? drawn_curves(value) : value;
  }
  // These grow with the specimens and their curves, and the page does not use them.
  for (const char* const list : {"by_size", "network", "classics", "rivals"}) {
    for (io::Json& law : shown[list]) {
      law.erase("r2");
      if (law["parameters"].size() > 1) law.erase("parameters");
    }
  }
  return shown;
}

}  // namespace

std::string stage_report(const RunFolder& folder, io::Json& details,
                         const std::function<io::Json()>& pictures, double spent) {
  const Stopwatch stopwatch;
  std::string line = stage_page(folder, details, pictures);
  details["report_seconds"] = spent + stopwatch.seconds();
  return line;
}

std::string stage_mechanics_report(const RunFolder& folder, io::Json& details) {
  const Stopwatch stopwatch;
  std::string line = stage_page(folder, shown_of_discovery(details), [&] {
    return io::Json{{"curve_count", details["curves"].size()}};
  });
  details["report_seconds"] = stopwatch.seconds();
  return line;
}

}  // namespace auricle::workflow
