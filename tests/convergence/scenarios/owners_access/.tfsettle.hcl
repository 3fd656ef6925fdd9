version = 1

codemod "security-group-rules" {
  fold = true
}
