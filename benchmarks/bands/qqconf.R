# Time qqconf. Usage: Rscript qqconf.R search|default|level N NUMBER
# NUMBER is alpha, or for "level" the local level. Prints seconds and a value.
library(qqconf)
arguments <- commandArgs(TRUE)
n <- as.numeric(arguments[2])
number <- as.numeric(arguments[3])
if (arguments[1] == "level") {
  lower <- qbeta(number / 2, 1:n, n:1)
  upper <- 1 - rev(lower)
}
job <- switch(arguments[1],
  search = function() get_bounds_two_sided(number, n, method = "search")$local_level,
  default = function() get_bounds_two_sided(number, n)$local_level,
  level = function() get_level_from_bounds_two_sided(lower, upper)
)
runs <- 0
start <- proc.time()[["user.self"]]
repeat {
  value <- job()
  runs <- runs + 1
  seconds <- proc.time()[["user.self"]] - start
  if (seconds > 0.5) break
}
cat(sprintf("%.6g %.15g\n", seconds / runs, value))
