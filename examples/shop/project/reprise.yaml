project: shop
environments:
  local:
    base_url: http://127.0.0.1:8000
    variables:
      email: demo@example.test
    secrets:
      password: {env: SHOP_PASSWORD} # the shop prints it when it starts
roles:
  shopper: {login: account/sign-in}
plans:
  smoke: {tags: [critical]}
