from_npm opencode opencode-ai@1.19.5
