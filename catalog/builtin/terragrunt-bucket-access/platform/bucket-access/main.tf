variable "name" {
  type = string
}

variable "bucket" {
  type = string
}

# Terragrunt hands text to a variable of this type as it is, so IAM's ${...} arrive whole.
variable "policy" {
  type = string
}

variable "tags" {
  type = map(string)
}

resource "aws_iam_policy" "this" {
  name   = var.name
  policy = var.policy
  tags   = merge(var.tags, { bucket = var.bucket })
}
