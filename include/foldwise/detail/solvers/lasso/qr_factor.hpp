#pragma once

#include <foldwise/detail/algebra/pivoted_qr.hpp>
#include <foldwise/detail/solvers/lasso/active_set.hpp>

namespace foldwise::detail {

/// The QR factorisation of the active columns, held as Q' [A y] for all the columns. Every change therefore touches
/// them all, but nothing is squared, so it is as accurate as least squares by QR.
class QrFactor final : public ActiveFactor {
 public:
  /// `root` is [A y], or any matrix with the same products; `noise` is the length of each column's rounding error.
  QrFactor(MatrixXd root, VectorXd noise)
      : root_(std::move(root)),
        noise_(std::move(noise)),
        ridge_(filled(noise_.size(), 0)),
        pending_ridge_(ridge_),
        rotated_(root_),
        height_(root_.rows()) {}

  bool set_ridge(const VectorXd& ridge) override {
    if (std::equal(ridge.data(), ridge.data() + ridge.size(), ridge_.data())) return true;
    pending_ridge_ = ridge_ = ridge;
    rotated_ = root_;
    height_ = root_.rows();
    const Indices previous = std::exchange(active_, {});
    append(previous);
    return active() == previous;
  }

  void append(IndexSpan slot_list) override {
    for (const Index slot : slot_list) {
      add_ridge_row(slot);
      const Index k = size();
      if (norm(column(slot) + k, height_ - k) <=
          explained_by_rounding(noise_, slot, active(), dependence(slot).combination))
        continue;
      const Reflector reflector = Reflector::eliminating(column(slot)[k], column(slot) + k + 1, height_ - k - 1);
      for (Index j = 0; j < rotated_.cols(); ++j) {
        if (j != slot) reflector.apply(column(j)[k], column(j) + k + 1);
      }
      std::fill_n(column(slot) + k + 1, height_ - k - 1, 0.0);
      active_.push_back(slot);
    }
  }

  void remove(Index position) override {
    active_.erase(active().begin() + position);
    for (Index k = position; k < size(); ++k) {
      const Index slot = at(active(), k);
      const Rotation rotation = Rotation::eliminating(column(slot)[k], column(slot)[k + 1]);
      for (Index j = 0; j < rotated_.cols(); ++j) {
        if (j != slot) rotation.apply(column(j)[k], column(j)[k + 1]);
      }
    }
  }

  VectorXd minimiser(const VectorXd& penalty_gradient) override {
    const MatrixXd r = triangle();
    const double* target = column(noise_.size());
    residual_.resize(height_);
    std::copy_n(target, height_, residual_.data());
    std::copy_n(penalty_gradient.data(), size(), residual_.data());
    solve_transposed(r, residual_.data());
    residual_length_ = norm(residual_) + 64 * epsilon * norm(target, height_);
    VectorXd w(size());
    for (Index i = 0; i < size(); ++i) w[i] = target[i] - residual_[i];
    solve_upper(r, w.data());
    return w;
  }

  [[nodiscard]] double correlation(Index slot) const override {
    return dot(column(slot), residual_.data(), residual_.size());
  }
  [[nodiscard]] double rounding_error(Index slot) const override {
    return correlation_noise * length(slot) * residual_length_;
  }
  [[nodiscard]] double length(Index slot) const override { return norm(&root_(0, slot), root_.rows()); }

  [[nodiscard]] Dependence dependence(Index slot) const override {
    VectorXd combination(size());
    std::copy_n(column(slot), size(), combination.data());
    solve_upper(view(triangle()), combination.data());
    return {std::move(combination), 0};
  }

 private:
  static constexpr double correlation_noise = 16 * epsilon;

  [[nodiscard]] const double* column(Index j) const { return view(rotated_).column(j); }
  double* column(Index j) { return view(rotated_).column(j); }
  [[nodiscard]] MatrixXd triangle() const { return select_columns(view(rotated_).row_range(0, size()), active()); }

  /// A column's ridge is a further row of A, which is needed only once the column has been active.
  void add_ridge_row(Index slot) {
    if (pending_ridge_[slot] == 0) return;
    if (height_ == rotated_.rows()) {
      MatrixXd taller = zeros(height_ + height_ / 2 + 1, rotated_.cols());
      copy(view(rotated_), taller);
      rotated_.swap(taller);
    }
    column(slot)[height_++] = std::sqrt(std::exchange(pending_ridge_[slot], 0.0));
  }

  MatrixXd root_;
  VectorXd noise_;
  VectorXd ridge_;
  VectorXd pending_ridge_;
  MatrixXd rotated_;
  Index height_;
  VectorXd residual_;
  double residual_length_ = 0;
};

}  // namespace foldwise::detail
