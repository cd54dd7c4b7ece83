#pragma once

#include <foldwise/detail/svg/marks.hpp>

namespace foldwise::detail::drawing {

/// The key to a chart, set in rows like words in a paragraph.
class Legend {
 public:
  static constexpr double row_height = 19;

  /// What does not fit in `room` is only counted.
  Legend(const Chart& chart, Pixel room) : room_(room) {
    for (const Series& series : chart.series) {
      add({series.label, series.pen, series.marker, series.is_joined && !series.y.empty(), !series.lower.empty()});
    }
    for (const Rule& rule : chart.rules) add({rule.label, rule.pen, Marker::none, true});
    if (!chart.failures.empty()) add({"failed", {}, Marker::cross});

    const auto is_outside = [&](const Entry& entry) { return entry.at.y + row_height > room.y; };
    if (entries_.empty() || !is_outside(entries_.back())) return;
    const std::size_t count = entries_.size();
    const double last_start = room.x - key_width - text_width(join({"and ", count, " more"}));
    Pixel place;
    do {
      place = entries_.back().at;
      entries_.pop_back();
    } while (place.y + row_height > room.y || place.x > last_start);
    entries_.push_back({.label = join({"and ", count - entries_.size(), " more"}), .at = place});
  }

  [[nodiscard]] double height() const { return entries_.empty() ? 0 : entries_.back().at.y + row_height; }

  void draw(Canvas& canvas, Pixel corner) const {
    for (const Entry& entry : entries_) {
      const double x = corner.x + entry.at.x;
      const double y = corner.y + entry.at.y + row_height / 2;
      if (entry.has_band)
        canvas.fill("key", join({"M", coordinates({x, y - 6}), "h22v12h-22z"}), entry.pen.colour, band_opacity);
      if (entry.has_line) canvas.stroke("key", through({{x + 1, y}, {x + 21, y}}), entry.pen);
      canvas.fill("key", outline(entry.marker, {x + 11, y}), entry.pen.colour);
      canvas.text("legend", {x + key_width, y}, "start", entry.label);
    }
  }

 private:
  static constexpr double key_width = 28;

  struct Entry {
    std::string label;
    Pen pen = {};
    Marker marker = Marker::none;
    bool has_line = false;
    bool has_band = false;
    Pixel at = {};
  };

  void add(Entry entry) {
    if (entry.label.empty()) return;
    entry.label = shortened(entry.label, std::min(room_.x - key_width, 360.0));
    const double width = key_width + text_width(entry.label);
    if (next_.x > 0 && next_.x + width > room_.x) next_ = {0, next_.y + row_height};
    entry.at = next_;
    next_.x += width + 14;
    entries_.push_back(std::move(entry));
  }

  Pixel room_;
  Pixel next_;
  std::vector<Entry> entries_;
};

}  // namespace foldwise::detail::drawing
