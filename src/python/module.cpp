// What the Python package needs of the library: to run a command, and to read and write its files.

#include <fmt/compile.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>
#include <tbb/global_control.h>

#include <cmath>
#include <exception>

#include "cli/program.hpp"
#include "cli/terminal.hpp"
#include "io/recording/array_file.hpp"
#include "io/table/delimited.hpp"
#include "workflow/run_folder.hpp"

namespace nb = nanobind;

namespace auricle {
namespace {

/// Taking the GIL may wait 5 ms for another thread, so it is taken no more often than this.
constexpr double kSecondsBetweenCalls = 0.1;

/// Messages quote users' files, which need not be UTF-8.
nb::object python_text(std::string_view text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), text.size(), "replace"));
}

/// Calls Python from work that runs without the GIL. An exception there, such as Ctrl-C's, becomes
/// a request to stop, so that the work can save its checkpoint.
class Callbacks {
 public:
  void call(const std::function<void()>& python) {
    if (raised_) return;
    const nb::gil_scoped_acquire gil;
    try {
      python();
    } catch (const nb::python_error&) {
      raised_ = std::current_exception();
    }
  }

  void report(nb::handle watch, double done, std::string_view detail) {
    if (since_reported_ && since_reported_->seconds() < kSecondsBetweenCalls) return;
    call([&] { watch(done, python_text(detail)); });
    since_reported_ = Stopwatch();
  }

  bool stop_requested() {
    if (since_checked_.seconds() >= kSecondsBetweenCalls) {
      call([] {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
      });
      since_checked_ = {};
    }
    return raised_ != nullptr;
  }

  /// Throws what Python raised, if anything, with a note of how the work ended.
  void rethrow(std::string_view note = {}) const {
    try {
      if (raised_) std::rethrow_exception(raised_);
    } catch (const nb::python_error& error) {
      if (!note.empty()) error.value().attr("add_note")(python_text(note));
      throw;
    }
  }

 private:
  std::exception_ptr raised_;
  std::optional<Stopwatch> since_reported_;
  Stopwatch since_checked_;
};

nb::tuple execute(const std::vector<nb::bytes>& arguments, nb::handle write, bool interactive,
                  nb::handle watch) {
  std::vector<std::string> words;
  words.reserve(arguments.size());
  for (const nb::bytes& word : arguments) words.emplace_back(word.c_str(), word.size());
  Callbacks python;
  workflow::Outcome outcome;
  try {
    const nb::gil_scoped_release no_gil;
    cli::Terminal terminal(
        [&](std::string_view text) { python.call([&] { write(python_text(text)); }); },
        interactive);
    Progress progress = write.is_none() ? Progress{} : terminal.progress();
    if (!watch.is_none()) {
      progress.show = [&](double done, std::string_view text) { python.report(watch, done, text); };
    }
    progress.stop_requested = [&] { return python.stop_requested(); };
    outcome = cli::execute(words, progress);
  } catch (const std::exception& ending) {
    python.rethrow(ending.what());
    throw;
  }
  python.rethrow();
  return nb::make_tuple(io::to_text(outcome.result), python_text(outcome.summary));
}

void save_run(const io::Path& folder, bool force, const std::string& result,
              const std::vector<io::Path>& inputs, const nb::callable& fill) {
  workflow::RunFolder run({.folder = folder, .force = force}, "");
  for (const io::Path& input : inputs) run.add_input(input);
  fill(run.stage(""));
  run.commit(io::Json::parse(result));
}

void save_file(const io::Path& path, const std::vector<io::Path>& inputs, const nb::bytes& bytes) {
  for (const io::Path& input : inputs) workflow::require_distinct(path, input);
  io::write_file(path, {bytes.c_str(), bytes.size()});
}

template <class Number>
nb::bytearray bytes_of(const std::vector<Number>& values) {
  return nb::bytearray(values.data(), values.size() * sizeof(Number));
}

using Numbers = nb::ndarray<const double, nb::ndim<1>, nb::c_contig>;
using Column = std::variant<Numbers, std::vector<std::string_view>>;

/// CSV rows of numbers, and of text that is already quoted. Python takes several times as long.
nb::bytes join_columns(const std::vector<Column>& columns) {
  std::size_t rows = columns.empty() ? 0 : SIZE_MAX;
  for (const Column& column : columns) {
    rows = std::min(rows, std::visit([](const auto& cells) { return cells.size(); }, column));
  }
  fmt::memory_buffer text;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Column& column : columns) {
      if (const auto* const numbers = std::get_if<Numbers>(&column); numbers == nullptr) {
        text.append(std::get<1>(column)[row]);
      } else if (!std::isnan((*numbers)(row))) {
        fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), (*numbers)(row));
      }
      text.push_back(&column == &columns.back() ? '\n' : ',');
    }
  }
  return nb::bytes(text.data(), text.size());
}

/// For each column of a written table, its cells with the header, each ended by the byte 255, which
/// UTF-8 never has; and its doubles, unless a cell holds other text.
nb::list split_columns(const nb::bytes& content, char separator, char mark) {
  struct Split {
    std::string cells;
    std::vector<double> numbers;
    bool has_text = false;
  };
  std::vector<Split> splits;
  const auto take = [&](const io::DelimitedText::Row& row) {
    const bool is_header = splits.empty();
    if (is_header) splits.resize(row.cells.size());
    for (std::size_t i = 0; i < splits.size(); ++i) {
      const std::string_view cell = i < row.cells.size() ? row.cells[i] : "";
      splits[i].cells.append(cell) += '\xff';
      if (is_header) continue;
      splits[i].numbers.push_back(cell.empty() ? NAN : row.numbers[i].value_or(NAN));
      splits[i].has_text |= !cell.empty() && !row.numbers[i];
    }
    return true;
  };
  io::for_each_written_row({content.c_str(), content.size()}, separator, mark, take);
  nb::list columns;
  for (const auto& [cells, numbers, has_text] : splits) {
    columns.append(nb::make_tuple(nb::bytes(cells.data(), cells.size()),
                                  has_text ? nb::none() : nb::object(bytes_of(numbers))));
  }
  return columns;
}

/// For each array, its bytes with the first axis fastest, their NumPy type, and its shape.
nb::dict read_arrays(const io::Path& path) {
  const io::ArrayFile file(path);
  nb::dict arrays;
  for (const auto& [name, stored] : file.contents().arrays) {
    arrays[name.c_str()] =
        stored.type.name() == "float32"
            ? nb::make_tuple(bytes_of(file.read<float>(name)), "float32", stored.shape)
            : nb::make_tuple(bytes_of(file.read<double>(name)), "float64", stored.shape);
  }
  return arrays;
}

/// A child of `fork` has none of the idle worker threads, but would count on them and on their
/// locks. So they are ended first, if no other thread holds them, and both sides start new ones.
void end_idle_workers() {
  tbb::task_scheduler_handle workers{tbb::attach{}};
  tbb::finalize(workers, std::nothrow);
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](nb::handle type, const std::exception& error) {
    PyErr_SetObject(type.ptr(), python_text(error.what()).ptr());
  };
  const auto input_error = [] {
    return nb::getattr(nb::module_::import_("auricle"), "InputError");
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise(input_error(), error);
  } catch (const cli::UsageError& error) {
    raise(input_error(), error);
  } catch (const std::system_error& error) {
    raise(PyExc_OSError, error);
  } catch (const std::runtime_error& error) {
    raise(PyExc_RuntimeError, error);
  }
}

}  // namespace
}  // namespace auricle

NB_MODULE(_native, module) {
  using namespace auricle;
  nb::register_exception_translator(translate);
  nb::module_::import_("os").attr("register_at_fork")(nb::arg("before") =
                                                          nb::cpp_function(end_idle_workers));
  module.attr("version") = AURICLE_VERSION;
  module.def("execute", execute, nb::arg(), nb::arg().none(), nb::arg(), nb::arg().none());
  module.def("options_of", [](const std::vector<std::string>& command) {
    return io::to_text(cli::options_of(command));
  });
  module.def("join_columns", join_columns);
  module.def("split_columns", split_columns);
  module.def("read_arrays", read_arrays);
  module.def("save_run", save_run);
  module.def("save_file", save_file);
}
