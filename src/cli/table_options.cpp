#include "cli/table_options.hpp"

namespace auricle::cli {

void add_table_options(CLI::App& command, io::TableLayout& layout) {
  for (const auto& [key, help] : io::kTableKeys) {
    const std::string option = io::table_option_name(key);
    const auto state = [&layout, option, name = std::string(key)](const std::string& value) {
      layout.push_back({name, value, option});
    };
    command.add_option_function<std::string>(option, state, std::string(help))->group("Tables");
  }
  command.get_option("--area")->excludes("--diameter");
}

}  // namespace auricle::cli
