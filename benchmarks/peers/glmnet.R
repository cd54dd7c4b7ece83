# Times one task of glmnet or mgcv and prints its milliseconds, by the statistic that contenders.py defines.
# Usage: Rscript glmnet.R TASK DATA_FOLDER SOLUTIONS_FILE BATCHES BATCH_SECONDS PATIENCE_SECONDS

suppressPackageStartupMessages(library(glmnet))
doParallel::registerDoParallel(cores = parallel::detectCores())

arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[2]
batches <- as.integer(arguments[4])
batch_seconds <- as.numeric(arguments[5])
patience_seconds <- as.numeric(arguments[6])

read <- function(name, type = "double") {
  path <- file.path(folder, name)
  readBin(path, type, n = file.size(path) / if (type == "double") 8 else 4)
}

shape <- read("shape", "integer")
X <- if (file.exists(file.path(folder, "X"))) {
  matrix(read("X"), shape[1], shape[2])
} else {
  Matrix::sparseMatrix(
    i = read("X_rows", "integer"), p = read("X_starts", "integer"), x = read("X_values"), dims = shape, index1 = FALSE
  )
}
y <- read("y")
lasso_alphas <- read("lasso_alphas")
ridge_alphas <- read("ridge_alphas")
folds <- read("folds", "integer") + 1

path <- function(l1_ratio = 1) glmnet(X, y, alpha = l1_ratio, lambda = lasso_alphas / l1_ratio, standardize = FALSE)

search <- function(l1_ratio = 1, lambda = lasso_alphas / l1_ratio, ...) {
  cv.glmnet(X, y, alpha = l1_ratio, lambda = lambda, foldid = folds, standardize = FALSE, parallel = TRUE, ...)
}

# glmnet averages the log loss that foldwise sums.
logistic <- function(fit, ...) fit(X, y, family = "binomial", lambda = lasso_alphas / nrow(X), standardize = FALSE, ...)

if (arguments[1] == "table_lasso_search") {
  is_category <- colSums(X != round(X)) == 0
  indicators <- lapply(which(is_category), function(j) Matrix::sparseMatrix(seq_len(nrow(X)), X[, j] + 1, x = 1))
  X <- do.call(cbind, c(list(Matrix::Matrix(X[, !is_category], sparse = TRUE)), indicators))
}

additive <- function() {
  terms <- sprintf("s(X%d, k = 22, bs = 'cr')", seq_len(ncol(X)))
  mgcv::bam(reformulate(terms, "y"), data = data.frame(X, y), discrete = TRUE, nthreads = parallel::detectCores())
}

task <- switch(arguments[1],
  lasso_path = path,
  elastic_net_path = function() path(l1_ratio = 0.5),
  lasso_search = search,
  absolute_error_search = function() search(type.measure = "mae"),
  ridge_search = function() search(l1_ratio = 0, lambda = ridge_alphas / nrow(X)),
  logistic_path = function() logistic(glmnet),
  logistic_search = function() logistic(cv.glmnet, foldid = folds, parallel = TRUE),
  table_lasso_search = function() cv.glmnet(X, y, lambda = lasso_alphas, foldid = folds, parallel = TRUE),
  additive = additive,
  stop("unknown task ", arguments[1])
)

now <- function() as.numeric(Sys.time())
deadline <- now() + patience_seconds
fastest <- Inf
for (batch in seq_len(batches)) {
  start <- now()
  calls <- 0
  while (now() - start < batch_seconds) {
    result <- task()
    calls <- calls + 1
  }
  fastest <- min(fastest, (now() - start) / calls)
  if (now() > deadline) break
}

cat(1e3 * fastest)
if (inherits(result, "bam")) quit()

is_search <- inherits(result, "cv.glmnet")
lambda <- if (is_search) result$lambda.min else result$lambda
parameters <- as.matrix(if (is_search) coef(result, s = "lambda.min") else coef(result))
solutions <- if (startsWith(arguments[1], "logistic")) {
  rbind(lambda * nrow(X), parameters)
} else {
  rbind(lambda, parameters[-1, , drop = FALSE])
}
writeBin(as.vector(solutions), arguments[3])
