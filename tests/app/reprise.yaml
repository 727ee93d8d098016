# The web app's own tests. e2e/app/stories.rs starts the app that they open, and gives its address.
project: web-app
environments:
  local:
    base_url: http://127.0.0.1:7358
    timeout: 20s
    variables:
      site: SITE_URL
    secrets:
      token: {env: APP_TOKEN}
