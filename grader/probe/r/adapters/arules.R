# Association rules with arules.

watch_fit("arules", c("apriori", "eclat"), keep = "data", function(call) {
  baskets <- methods::as(methods::as(call$given$data, "transactions"), "matrix")
  settings <- call$result@info[intersect(c("support", "confidence"), names(call$result@info))]
  emit_fit("rules", call$name, list(x = baskets), settings = settings)
})
