# Rscript peers.R FOLDER PEER FAMILY ROWS SCALARS POINTS
# Each file of FOLDER holds the columns y, index, scalars and curve, as
# doubles. Prints JSON: for each file the functions on the grid (intercept,
# coefficients, slope), their standard errors, and the CPU seconds taken.
given <- commandArgs(TRUE)
peer <- given[2]
rows <- as.integer(given[4])
scalars <- paste0("z", seq_len(as.integer(given[5])))
points <- as.integer(given[6])
suppressMessages({
  library(mgcv)
  if (peer == "pfr") library(refund)
  if (peer == "locfit") library(locfit)
})
grid <- seq(0, 1, length = 101)
trapezoid <- c(0.5, rep(1, 99), 0.5) / 100
family <- switch(given[3],
  gaussian = gaussian(), poisson = quasipoisson(), binomial = binomial(),
  gamma = Gamma("log"), tweedie = Tweedie(1.5, power(0))
)

# bam gets 25 cubic regression splines; gam and pfr keep their default basis.
fit_mgcv <- function(data, curve) {
  basis <- if (startsWith(peer, "bam")) ", bs = 'cr', k = 25" else ""
  terms <- sprintf("s(u%s%s)", c("", paste(", by =", scalars)), basis)
  penalty <- NULL
  if (peer == "pfr") {
    data$X <- curve
    list2env(data, globalenv())
    terms <- c(terms, "lf(X, argvals = grid, integration = 'trapezoidal')")
  } else if (points > 0) {
    # Projecting the curve beforehand is mgcv's quickest route.
    slope <- smoothCon(
      eval(str2lang(sprintf("s(t%s)", basis))), data.frame(t = grid)
    )[[1]]
    data$scores <- curve %*% (trapezoid * slope$X)
    penalty <- list(scores = slope$S)
    terms <- c("scores", terms)
  }
  formula <- reformulate(terms, "y")
  model <- switch(peer,
    bam = bam(formula, family, data, paraPen = penalty, discrete = TRUE),
    bam_chol = bam(formula, family, data, paraPen = penalty, use.chol = TRUE),
    gam = gam(formula, family, data, paraPen = penalty, method = "REML"),
    pfr = pfr(formula, data = data, method = "REML")
  )
  at <- data.frame(u = grid, X.tmat = grid, L.X = 1)
  at[scalars] <- 1
  parts <- lapply(model$smooth, function(smooth) {
    list(PredictMat(smooth, at), smooth$first.para:smooth$last.para)
  })
  parts[[1]] <- list(cbind(1, parts[[1]][[1]]), c(1, parts[[1]][[2]]))
  if (!is.null(penalty)) {
    parts <- c(parts, list(list(slope$X, grep("^scores", names(coef(model))))))
  }
  covariance <- if (is.null(model$Vc)) model$Vp else model$Vc
  list(
    estimate = t(sapply(parts, \(p) p[[1]] %*% model$coefficients[p[[2]]])),
    se = t(sapply(parts, \(p) {
      sqrt(rowSums(p[[1]] %*% covariance[p[[2]], p[[2]]] * p[[1]]))
    }))
  )
}

# Local quadratic, best of seven spans by GCV, without standard errors. A huge
# scale keeps the two scalars out of the distance.
fit_locfit <- function(data, curve) {
  law <- switch(given[3], poisson = "qpoisson", given[3])
  fits <- lapply(c(0.1, 0.15, 0.22, 0.33, 0.5, 0.75, 1), function(span) {
    locfit(y ~ lp(u, z1, z2, nn = span, scale = c(1, 1e4, 1e4)),
      data = as.data.frame(data), family = law, maxk = 1000
    )
  })
  gcv <- sapply(fits, \(fit) -fit$dp["lk"] / (rows - fit$dp["df1"])^2)
  centre <- c(mean(data$z1), mean(data$z2))
  at <- function(a, b) {
    new <- data.frame(u = grid, z1 = centre[1] + a, z2 = centre[2] + b)
    predict(fits[[which.min(gcv)]], new, tr = identity)
  }
  slopes <- rbind(at(0.5, 0) - at(-0.5, 0), at(0, 0.5) - at(0, -0.5))
  list(estimate = rbind(at(0, 0) - centre %*% slopes, slopes))
}

fit <- if (peer == "locfit") fit_locfit else fit_mgcv
columns <- c("y", "u", scalars)
files <- list.files(given[1], full.names = TRUE)
results <- lapply(files, function(file) {
  values <- matrix(readBin(file, "double", file.size(file) / 8), rows)
  data <- setNames(lapply(seq_along(columns), \(j) values[, j]), columns)
  curve <- values[, -seq_along(columns), drop = FALSE]
  rm(values)
  if (file == files[1] && length(scalars) == 2) { # warm up, untimed
    suppressWarnings(fit(lapply(data, head, 400), head(curve, 400)))
  }
  seconds <- system.time(result <- suppressWarnings(fit(data, curve)), FALSE)
  c(result, seconds = sum(seconds[1:2]))
})
cat(jsonlite::toJSON(results, digits = 8, auto_unbox = TRUE))
