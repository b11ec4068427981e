variable "name" {
  type = string
  validation {
    condition     = length(var.name) <= 20
    error_message = "Too long."
  }
}

variable "tier" {
  type        = string
  description = <<-EOT
    How much it can take,
    as a word.

    A second paragraph that the form leaves out.
  EOT
  validation {
    condition     = contains(["small", "large"], var.tier)
    error_message = "Choose a tier."
  }
}

variable "zone" {
  type = string
  validation {
    condition     = can(regex("^[a-z]{2}-[a-z]+-[0-9]$", var.zone))
    error_message = "It looks like eu-west-1."
  }
}

variable "port" {
  type    = number
  default = null
  validation {
    condition     = var.port == null || (var.port >= 1024 && var.port <= 65535)
    error_message = "Out of range."
  }
}

variable "public" {
  type    = bool
  default = true
}

variable "untyped" { default = "x" }

variable "log-level" {
  type    = string
  default = "info"
}

variable "subnets" {
  type    = set(string)
  default = []
}

variable "tags" {
  type    = map(string)
  default = {}
}

variable "pair" {
  type    = tuple([string, number])
  default = null
}

variable "extra" {
  type    = any
  default = null
}

variable "options" {
  type = object({ retries = optional(number, 3) })
}

variable "rules" {
  type = map(object({
    priority = number
    in       = optional(bool)
    match    = optional(any)
    password = optional(string)
    targets  = optional(list(object({ host = string, max-weight = optional(number) })), [])
  }))
  default = {}
}

variable "master_password" { type = string }

variable "session" {
  type      = string
  ephemeral = true
}

variable "license" {
  type      = string
  sensitive = true
  default   = null
}
