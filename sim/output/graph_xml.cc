#include "sim/output/graph_xml.h"

#include <libxml/xmlwriter.h>

#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/status.h"
#include "sim/output/figures.h"
#include "sim/output/output_file.h"

namespace linkloop {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;
using Values = std::vector<std::pair<const char*, std::string>>;

// Streams a document into a file, which keeps any error.
class Xml {
 public:
  explicit Xml(OutputFile& file)
      : writer_(xmlNewTextWriter(xmlOutputBufferCreateIO(Write, nullptr, &file, nullptr)),
                xmlFreeTextWriter) {
    xmlTextWriterStartDocument(writer_.get(), nullptr, "UTF-8", nullptr);
  }

  // Elements nest until they are closed.
  Xml& Open(const char* name, Attributes attributes = {}) {
    xmlTextWriterStartElement(writer_.get(), BAD_CAST name);
    for (const auto& [key, value] : attributes) {
      xmlTextWriterWriteAttribute(writer_.get(), BAD_CAST key, BAD_CAST value.c_str());
    }
    return *this;
  }

  Xml& Text(const std::string& text) {
    xmlTextWriterWriteString(writer_.get(), BAD_CAST text.c_str());
    return *this;
  }

  Xml& Close() {
    xmlTextWriterEndElement(writer_.get());
    return *this;
  }

  void EndLine() { Text("\n"); }
  void Finish() { xmlTextWriterEndDocument(writer_.get()); }

 private:
  static int Write(void* file, const char* bytes, int size) {
    static_cast<OutputFile*>(file)->Write({bytes, static_cast<size_t>(size)});
    return size;
  }

  std::unique_ptr<xmlTextWriter, void (*)(xmlTextWriter*)> writer_;
};

std::string IdOf(const Snapshot& snapshot, UserId user) {
  return Printable(snapshot.population.ids[user]);
}

Values ValuesOf(const Snapshot& snapshot, UserId user) {
  Values values = {{"community", std::to_string(snapshot.labels[user])}};
  const absl::string_view group = snapshot.population.GroupName(user);
  if (!group.empty()) values.emplace_back("group", Printable(group));
  const absl::string_view handle = snapshot.population.handles[user];
  if (!handle.empty()) values.emplace_back("handle", Printable(handle));
  return values;
}

Values ValuesOf(const Snapshot::Edge& edge) {
  return {{"origin", std::string(edge.origin)}, {"time", FormatTime(edge.time)}};
}

void AddGexf(const Snapshot& snapshot, Xml& xml) {
  const auto declare = [&](const char* name, const char* type) {
    xml.Open("attribute", {{"id", name}, {"title", name}, {"type", type}}).Close();
  };
  const auto close_with = [&](const Values& values) {
    xml.Open("attvalues");
    for (const auto& [name, value] : values)
      xml.Open("attvalue", {{"for", name}, {"value", value}}).Close();
    xml.Close().Close().EndLine();
  };
  xml.Open("gexf", {{"xmlns", "http://www.gexf.net/1.2draft"}, {"version", "1.2"}});
  xml.Open("graph", {{"defaultedgetype", "directed"}, {"mode", "static"}}).EndLine();
  xml.Open("attributes", {{"class", "node"}});
  declare("community", "integer");
  declare("group", "string");
  declare("handle", "string");
  xml.Close().Open("attributes", {{"class", "edge"}});
  declare("origin", "string");
  declare("time", "string");
  xml.Close().Open("nodes").EndLine();
  for (UserId user = 0; user < snapshot.labels.size(); ++user) {
    const std::string id = IdOf(snapshot, user);
    const absl::string_view handle = snapshot.population.handles[user];
    xml.Open("node", {{"id", id}, {"label", handle.empty() ? id : Printable(handle)}});
    close_with(ValuesOf(snapshot, user));
  }
  xml.Close().Open("edges").EndLine();
  size_t number = 0;
  for (const Snapshot::Edge& edge : snapshot.links) {
    xml.Open("edge", {{"id", std::to_string(number++)},
                      {"source", IdOf(snapshot, edge.link.source)},
                      {"target", IdOf(snapshot, edge.link.target)}});
    close_with(ValuesOf(edge));
  }
}

void AddGraphMl(const Snapshot& snapshot, Xml& xml) {
  const auto declare = [&](const char* owner, const char* name, const char* type) {
    xml.Open("key", {{"id", name}, {"for", owner}, {"attr.name", name}, {"attr.type", type}})
        .Close()
        .EndLine();
  };
  const auto close_with = [&](const Values& values) {
    for (const auto& [name, value] : values) xml.Open("data", {{"key", name}}).Text(value).Close();
    xml.Close().EndLine();
  };
  xml.Open("graphml", {{"xmlns", "http://graphml.graphdrawing.org/xmlns"}}).EndLine();
  declare("node", "community", "int");
  declare("node", "group", "string");
  declare("node", "handle", "string");
  declare("edge", "origin", "string");
  declare("edge", "time", "string");
  xml.Open("graph", {{"edgedefault", "directed"}}).EndLine();
  for (UserId user = 0; user < snapshot.labels.size(); ++user) {
    xml.Open("node", {{"id", IdOf(snapshot, user)}});
    close_with(ValuesOf(snapshot, user));
  }
  for (const Snapshot::Edge& edge : snapshot.links) {
    xml.Open("edge", {{"source", IdOf(snapshot, edge.link.source)},
                      {"target", IdOf(snapshot, edge.link.target)}});
    close_with(ValuesOf(edge));
  }
}

absl::Status WriteXml(const Snapshot& snapshot, const std::filesystem::path& path,
                      void (*add)(const Snapshot&, Xml&)) {
  LINKLOOP_ASSIGN(OutputFile file, OutputFile::Create(path));
  {
    Xml xml(file);
    add(snapshot, xml);
    xml.Finish();
  }
  return file.Close();
}

}  // namespace

absl::Status WriteGexf(const Snapshot& snapshot, const std::filesystem::path& path) {
  return WriteXml(snapshot, path, AddGexf);
}

absl::Status WriteGraphMl(const Snapshot& snapshot, const std::filesystem::path& path) {
  return WriteXml(snapshot, path, AddGraphMl);
}

}  // namespace linkloop
