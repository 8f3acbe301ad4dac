from_npm playwright @playwright/test@1.66.1 @playwright/mcp@0.0.88
