resource "terraform_data" "this" {
  input = jsonencode({
    name    = var.name, tier = var.tier, zone = var.zone, port = var.port, public = var.public, untyped = var.untyped, level = var.log-level
    subnets = var.subnets, tags = var.tags, pair = var.pair, extra = var.extra, options = var.options, rules = var.rules
  })
}
