# Writes r_cases.json: what R's lm gives on this package's data sets.
# Run from this folder: Rscript r_cases.R. Last run with R 4.2.2, sandwich, nlme and MASS.
read <- function(name) read.csv(sprintf("../../lsqlab/numeric/data/%s.csv", name))
numbers <- function(x) {
  sprintf("[%s]", paste(ifelse(is.finite(x), sprintf("%.13g", x), "null"), collapse = ","))
}
record <- function(name, formula, weights, figures) {
  text <- function(x) if (is.na(x)) "null" else sprintf('"%s"', x)
  sprintf('{"data":"%s","formula":"%s","weights":%s,"figures":{%s}}', name, formula, text(weights),
    paste(sprintf('"%s":%s', names(figures), sapply(figures, numbers)), collapse = ","))
}
case <- function(name, formula, weights = NA) {
  data <- read(name)
  w <- if (!is.na(weights)) eval(str2lang(weights), data)
  f <- do.call(lm, list(as.formula(formula), data, weights = w))
  s <- summary(f)
  a <- anova(f)
  figures <- list(n = nobs(f), coef = coef(f), se = sqrt(diag(vcov(f))), aic = AIC(f), bic = BIC(f),
    df = a$Df, ss = a$"Sum Sq", p = a$"Pr(>F)", cooks_distance = head(cooks.distance(f), 4),
    rstudent = head(rstudent(f), 4),
    pred_upr = suppressWarnings(predict(f, data, interval = "prediction", weights = 1))[1:3, 3])
  if (is.null(f$offset)) figures <- c(figures, s[c("r.squared", "adj.r.squared")])
  record(name, formula, weights, figures)
}
cases <- c(
  case("cars", "distance ~ poly(speed, 3)"),
  case("cars", "distance ~ poly(speed, degree = 2, raw = TRUE)"),
  case("cars", "sqrt(distance) ~ I(-speed^2) + I(2^-speed) + log(speed, base = 2)"),
  case("cars", "distance / speed ~ I(1 / speed) - 1", "speed^2"),
  case("cars", "distance ~ speed * I(speed > 15)"),
  case("cars", "distance ~ speed + pmax(speed - 15, 0) + ifelse(speed < 9 | speed > 22, 1, 0)"),
  case("cars", "distance ~ 1"),
  case("cars", "distance ~ speed + speed^2"),
  case("trees", "log(volume) ~ log(height) + offset(2 * log(diameter))"),
  case("trees", "log(volume) ~ ."),
  case("trees", "volume ~ .^2"),
  case("trees", "volume ~ scale(diameter) * I(height - mean(height))"),
  case("trees", "volume ~ diameter + I(2 * diameter + 1) + height"),
  case("trees", "volume ~ poly(diameter, 2) * poly(height, 2)"),
  case("mtcars", "mpg ~ . - model - gears"),
  case("mtcars", "mpg ~ factor(cylinders) * factor(gears)"),
  case("mtcars", "mpg ~ (weight + horsepower + factor(manual))^2"),
  case("mtcars", "mpg ~ weight:factor(cylinders) + horsepower"),
  case("mtcars", "mpg ~ 0 + weight + factor(cylinders) + factor(manual)"),
  case("mtcars", "mpg ~ weight:factor(manual) + factor(cylinders):horsepower - 1"),
  case("mtcars", "mpg ~ factor(gears, levels = c(5, 3, 4)) + I(cylinders %in% c(4, 8))"),
  case("mtcars", "I(mpg > 20) ~ weight", "1 / horsepower"),
  case("rats", "gain ~ litter * mother"),
  case("rats", "gain ~ mother + litter"),
  case("rats", "gain ~ litter:mother"),
  case("rats", "gain ~ litter:mother - 1"),
  case("rats", "gain ~ litter / mother"),
  case("rats", "gain ~ litter + mother %in% litter"),
  case("rats", "gain ~ mother:litter + litter + mother"),
  case("rats", "gain ~ C(factor(litter), sum) + C(factor(mother), helmert)"),
  case("plants", "weight ~ relevel(factor(group), ref = 'trt1')"),
  case("plants", "weight ~ I(group == 'ctrl')"),
  case("insulation", "gas ~ period / temperature - 1"),
  case("insulation", "gas ~ period * poly(temperature, 2)"),
  case("ozone", "log(ozone) ~ poly(wind, 2) + factor(month) + radiation"),
  case("ozone", "ozone ~ . - radiation"),
  case("ozone", "ozone ~ wind", "radiation"),
  case("ozone", "wind ~ is.na(ozone) + ifelse(is.na(radiation), 0, radiation)"),
  case("engel", "food ~ income", "1 / income^2")
)

f <- lm(food ~ income + I(income^2), read("engel"), weights = 1 / income)
sandwiches <- sapply(paste0("HC", 0:3), simplify = FALSE,
  function(type) sqrt(diag(sandwich::vcovHC(f, type = type))))
cases <- c(cases, record("engel", "food ~ income + I(income^2)", "1 / income",
  c(sandwiches, list(dfbeta = dfbeta(f)[1, ]))))

huron <- read("huron")
g <- nlme::gls(level ~ year, huron, nlme::corAR1(0.8, fixed = TRUE))
hac <- sandwich::NeweyWest(lm(level ~ year, huron), lag = 4, prewhite = FALSE)
cases <- c(cases, record("huron", "level ~ year", NA, list(HAC = sqrt(diag(hac)), gls_coef = coef(g),
  gls_se = sqrt(diag(vcov(g))), gls_loglik = logLik(update(g, method = "ML")))))

cases <- c(cases, record("cement", "heat ~ .", NA,
  list(ridge = coef(MASS::lm.ridge(heat ~ ., read("cement"), lambda = 0.5)))))
writeLines(c("[", paste(cases, collapse = ",\n"), "]"), "r_cases.json")
