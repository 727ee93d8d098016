# Copy this to .github/workflows/, and in `uses` name your copy of Reprise: OWNER/REPOSITORY/integrations/github@COMMIT.
name: Browser tests
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  reprise:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: reprise
        uses: ./integrations/github
        with:
          server: ${{ vars.REPRISE_SERVER }}
          token: ${{ secrets.REPRISE_TOKEN }}
          base-url: https://staging.example.com
          args: --fail-on-heal
