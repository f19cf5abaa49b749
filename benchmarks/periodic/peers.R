# Fit mgcv's cyclic bam to each series of a file; write seconds and the curve.
suppressMessages(library(mgcv))
arguments <- commandArgs(TRUE)
path <- arguments[1]
n <- as.integer(arguments[2])
red <- arguments[3] == "True"
table <- matrix(readBin(path, "double", file.size(path) / 8), n)
phases <- data.frame(x = (seq_len(4096) - 0.5) / 4096)

fit <- function(x, y, rho = 0) {
  k <- if (length(y) <= 1000) 100 else 200
  bam(y ~ s(x, bs = "cc", k = k), data = data.frame(x, y),
      knots = list(x = c(0, 1)), discrete = TRUE, rho = rho)
}

one <- function(y) {
  gc(FALSE)
  start <- proc.time()
  model <- fit(table[, 1], y)
  seconds <- sum((proc.time() - start)[1:2])
  if (red) {
    r <- y - fitted(model)
    model <- fit(table[, 1], y, cor(r[-1], r[-n]))
  }
  c(seconds, predict(model, phases, discrete = FALSE))
}

invisible(fit(table[1:500, 1], table[1:500, 2]))  # load the code
writeBin(c(apply(table[, -1, drop = FALSE], 2, one)), path)
