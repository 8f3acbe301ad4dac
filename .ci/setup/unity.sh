from_conda dotnet dotnet-sdk=8.0.408
