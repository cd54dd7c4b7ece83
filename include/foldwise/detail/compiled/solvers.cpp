// The entry points of the solvers, and the fitting of our own steps.
#define FOLDWISE_DEFINING_ENTRY_POINTS

#include <foldwise/detail/fitting/kmeans.ipp>
#include <foldwise/detail/fitting/paths.ipp>
#include <foldwise/detail/fitting/prediction.ipp>
#include <foldwise/detail/fitting/standard_scaler.ipp>
#include <foldwise/detail/fitting/unscaling.ipp>
#include <foldwise/detail/solvers/ball/ball.ipp>
#include <foldwise/detail/solvers/common/requests.ipp>
#include <foldwise/detail/solvers/descent/gradient_descent.ipp>
#include <foldwise/detail/solvers/glm/glm_path.ipp>
#include <foldwise/detail/solvers/glm/log_loss.ipp>
#include <foldwise/detail/solvers/kmeans/kmeans.ipp>
#include <foldwise/detail/solvers/lasso/elastic_net_path.ipp>
#include <foldwise/detail/solvers/ridge/ridge_leave_one_out.ipp>
#include <foldwise/detail/solvers/ridge/ridge_path.ipp>
