#include "cli/help.hpp"

#include <fmt/format.h>

#include "cells/cell_model.hpp"

namespace auricle::cli {
namespace {

/// Leaves out CLI11's ranges and lists of conflicts, which a refusal explains when they matter.
class HelpFormatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_type_size() == 0 || option->get_positional()) return "";
    const std::string type = option->get_type_name();
    const std::size_t choices = type.find('{');
    return " " +
           (choices == std::string::npos ? type.substr(0, type.find(':')) : type.substr(choices));
  }

  std::string make_option_desc(const CLI::Option* option) const override {
    const std::string usual = option->get_default_str();
    return option->get_description() + (usual.empty() ? "" : " (default: " + usual + ")") +
           (option->get_required() && !option->get_positional() ? " (required)" : "");
  }
};

}  // namespace

void format_help(CLI::App& app) { app.formatter(std::make_shared<HelpFormatter>()); }

void set_examples(CLI::App& command, std::initializer_list<std::string_view> examples,
                  const std::string& notes) {
  command.footer(fmt::format("{}{}Example:\n  {}", notes, notes.empty() ? "" : "\n\n",
                             fmt::join(examples, "\n  ")));
}

std::string parameter_notes() {
  constexpr std::size_t kWidth = 100;
  std::string text = "Parameters, with their defaults:";
  for (const std::string_view name : cells::model_names()) {
    const cells::CellModel model = cells::model_named(name, "");
    text += fmt::format("\n  {:<20}D={}", name, model.default_diffusion);
    for (const cells::Parameter& parameter : model.parameters) {
      const std::string entry = fmt::format(" {}={}", parameter.name, parameter.value);
      if (text.size() - text.rfind('\n') + entry.size() > kWidth)
        text += fmt::format("\n{:21}", "");
      text += entry;
    }
  }
  return text;
}

}  // namespace auricle::cli
