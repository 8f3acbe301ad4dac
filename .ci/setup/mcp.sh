from_npm mcp @modelcontextprotocol/sdk@1.32.3 @modelcontextprotocol/inspector@2.19.0 @modelcontextprotocol/conformance@0.1.16 @playwright/mcp@0.0.88
from_conda node22 nodejs=22
