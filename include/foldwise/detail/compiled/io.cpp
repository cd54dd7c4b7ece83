// The entry points of reading, writing and drawing.
#define FOLDWISE_DEFINING_ENTRY_POINTS

#include <foldwise/detail/csv/export.ipp>
#include <foldwise/detail/csv/libsvm.ipp>
#include <foldwise/detail/csv/reader.ipp>
#include <foldwise/detail/csv/schema.ipp>
#include <foldwise/detail/csv/table.ipp>
#include <foldwise/detail/files/progress_bar.ipp>
#include <foldwise/detail/files/write_file.ipp>
#include <foldwise/detail/svg/curve_chart.ipp>
#include <foldwise/detail/svg/fit_chart.ipp>
#include <foldwise/detail/svg/path_chart.ipp>
#include <foldwise/detail/svg/term_charts.ipp>
