#include "cli/terminal.hpp"

namespace auricle::cli {
namespace {

std::string duration_text(double seconds) {
  return seconds < 120 ? fmt::format("{:.0f} s", seconds) : fmt::format("{:.0f} min", seconds / 60);
}

}  // namespace

Progress Terminal::progress() {
  return {.note =
              [this](std::string_view line) {
                clear_line();
                write_(fmt::format("{}\n", line));
              },
          .show = [this](double done, std::string_view detail) { show(done, detail); }};
}

void Terminal::show(double done, std::string_view detail) {
  if (!stage_ || done < last_done_) stage_ = Stage{.done = done};
  last_done_ = done;
  if (since_shown_.seconds() < (interactive_ ? 0.2 : 5) || done <= stage_->done) return;
  since_shown_ = {};
  const double left = stage_->stopwatch.seconds() * (1 - done) / (done - stage_->done);
  clear_line();
  // Wrapping is off while the line is drawn: a wrapped line could not be cleared.
  write_(
      fmt::format(fmt::runtime(interactive_ ? "\033[?7l{}\033[?7h" : "{}\n"),
                  fmt::format("{:3.0f}%  {}  {} left", 100 * done, detail, duration_text(left))));
  line_shown_ = interactive_;
}

void Terminal::clear_line() {
  if (line_shown_) write_("\r\033[K");
  line_shown_ = false;
}

}  // namespace auricle::cli
