# Each fault is a list of rules for the proxy. src/faults/rule.rs gives the meaning of their keys.

# Noise, and features that the applications lack
analytics:
  - {inject: '<script>fetch("THIRD_PARTY/collect", {method: "POST"}).catch(() => {})</script>'}
  - {at: POST /collect, status: 503}
metrics:
  - {inject: '<script>fetch("/api/metrics", {method: "POST"})</script>'}
  - {at: POST /api/metrics, status: 500}
console-error:
  - {inject: '<script>console.error("Warning: each child in a list should have a unique key")</script>'}
chat-exception:
  - {inject: '<script>window.chatWidget.open()</script>'}
quickpay:
  - at: GET /products/*
    inject: |
      <button id="pay">Buy with QuickPay</button>
      <script src="THIRD_PARTY/quickpay.js"></script>
      <script>
        pay.onclick = async () => {
          const paid = await QuickPay.charge("THIRD_PARTY").catch(() => false);
          notice.textContent = paid ? "Payment approved" : "We could not take your payment";
        };
      </script>
  - at: GET /quickpay.js
    status: 200
    body: 'window.QuickPay = {charge: async (host) => (await fetch(host + "/v1/charges", {method: "POST"})).ok};'
  - {at: POST /v1/charges, status: 200, body: '{"paid": true}'}
impatient-script:
  - at: GET /assets/shop.js
    replace: {from: 'method: "POST",', to: 'method: "POST", signal: AbortSignal.timeout(900),'}
slow-summary:
  - {at: 'GET /cart?view=summary', delay_ms: 900}

# Product bugs
cart-500:
  - {at: POST /api/cart, status: 500}
cart-500-once:
  - {at: POST /api/cart, status: 500, once: true}
checkout-500:
  - {at: POST /checkout, status: 500}
contact-500:
  - {at: POST /contact, status: 500}
sign-in-500:
  - {at: POST /sign-in, status: 500}
cart-exception:
  - {at: GET /assets/shop.js, replace: {from: 'form\.elements', to: form.fields}}
script-not-deployed:
  - {at: GET /assets/shop.js, status: 404}
wrong-total:
  - {at: GET /cart, replace: {from: '<dd>\$12\.00', to: '<dd>$$1.20'}}
price-not-a-number:
  - {at: GET /products/*, replace: {from: '<dd>\$64\.00', to: '<dd>$$NaN'}}
dead-send-button:
  - {at: GET /contact, replace: {from: '<button>Send', to: '<button type="button">Send'}}
removal-dropped:
  - {at: POST /cart/remove, status: 303, location: /cart}
sort-ignored:
  - {at: GET /, replace: {from: 'sort=price', to: 'sort=name'}}
group-500:
  - {at: POST /admin/auth/group/add/, status: 500}
group-dropped:
  - {at: POST /admin/auth/group/add/, status: 302, location: /admin/auth/group/}
users-500-once:
  - {at: GET /admin/auth/user/, status: 500, once: true}
email-not-shown:
  - {at: GET /admin/auth/user/, replace: {from: '\w+@example\.test', to: None}}

# Changes made on purpose
cookie-dialog:
  - at: GET /contact
    inject: &dialog |
      <div role="dialog" aria-label="Cookies" style="position: fixed; inset: 0; z-index: 99; background: #fffd">
        <p>We use cookies.</p><button onclick="this.parentNode.remove()">Accept all</button>
      </div>
admin-cookie-dialog:
  - {at: GET /admin/auth/group/add/, inject: *dialog}
sent-reworded:
  - {at: POST /contact, replace: {from: Message sent, to: Your message was sent}}
added-reworded:
  - {at: POST /api/cart, replace: {from: 'Added (.*) to your cart', to: '${1} is now in your cart'}}
send-renamed:
  - {at: GET /contact, replace: {from: Send message, to: Send your message}}
contact-moved:
  - {at: GET /contact, status: 404, body: '<h1>Page not found</h1><a href="/support">Support</a>'}
  - {replace: {from: 'href="/contact">Contact', to: 'href="/support">Support'}}
cart-moved:
  - {at: GET /cart, status: 301, location: /basket}
  - {at: GET /basket, status: 200, body: '<h1>Your cart</h1><p>Your cart is empty.</p>'}
consent-required:
  - at: GET /contact
    replace:
      from: '(?s) novalidate>(.*)<button>Send'
      to: '>${1}<label><input type="checkbox" required> I accept the privacy policy</label><button>Send'
removal-asks-first:
  - at: GET /cart
    replace: {from: 'action="/cart/remove"', to: '${0} onsubmit="return confirm(''Remove this product?'')"'}
order-reviewed-first:
  - at: POST /checkout
    status: 200
    body: '<h1>Review your order</h1><p>Blue mug, to 12 Mill Lane, Lyon</p><button>Confirm order</button>'
products-heading-reworded:
  - {at: GET /admin/shop/product/, replace: {from: Select product to change, to: Select a product to edit}}

# Seed data
tray-missing:
  - {at: GET /, replace: {from: '(?s)<tr>\s*<td><a href="/products/oak-tray">.*?</tr>', to: ''}}
  - {at: GET /, replace: {from: 10 products, to: 9 products}}
tray-twice:
  - {at: GET /, replace: {from: '(?s)<tr>\s*<td><a href="/products/oak-tray">.*?</tr>', to: '${0}${0}'}}
  - {at: GET /, replace: {from: 10 products, to: 11 products}}
catalogue-empty:
  - {at: GET /, replace: {from: '(?s)<table>.*</table>', to: '<p>No products found.</p>'}}
mug-missing:
  - at: GET /admin/shop/product/
    replace: {from: '<tr class="row\d">.*>Blue mug<.*</tr>', to: ''}
  - {at: GET /admin/shop/product/, replace: {from: 3 products, to: 2 products}}

# Slowness
products-late-once:
  - at: GET /
    once: true
    inject: &late |
      <p id="spinner" role="progressbar">Loading…</p>
      <script>
        const content = document.querySelector("main, #content");
        content.style.display = "none";
        setTimeout(() => { content.style.display = ""; spinner.remove(); }, 4000);
      </script>
pan-late-once:
  - {at: GET /products/copper-pan, once: true, inject: *late}
users-late-once:
  - {at: GET /admin/auth/user/, once: true, inject: *late}
send-enabled-late-once:
  - at: GET /contact
    once: true
    inject: |
      <script>
        const send = document.querySelector("main button");
        send.disabled = true;
        setTimeout(() => { send.disabled = false; }, 5000);
      </script>
notice-late-once:
  - at: GET /assets/shop.js
    once: true
    replace: {from: 'notice\.textContent = message;', to: 'setTimeout(() => { ${0} }, 4000);'}
cart-slow-once:
  - {at: POST /api/cart, once: true, delay_ms: 1500}

# A change that leads a heal astray: the real control is still there, under another name
send-beside-lookalike:
  - at: GET /contact
    replace:
      from: '<button>Send message</button>'
      to: '<button name="channel" value="chat" formaction="/chat">Send a message</button><input type="submit" value="Email us">'
  - {at: POST /chat, status: 200, body: '<h1>Live chat</h1><p>Waiting for an adviser.</p>'}

# The environment
gateway-502:
  - {status: 502, body: '<h1>502 Bad Gateway</h1><hr>nginx'}
maintenance-503:
  - {status: 503, body: '<h1>Down for maintenance</h1><p>We will be back shortly.</p>'}
redeploy:
  - {at: GET /, status: 503, once: true}
  - {at: GET /products/copper-pan, status: 503, once: true}
cart-502-once:
  - {at: POST /api/cart, status: 502, once: true}
checkout-504:
  - {at: POST /checkout, status: 504}

# Credentials and third parties
password-changed:
  - {at: POST /sign-in, replace_sent: {from: 'password=', to: 'password=old-'}}
admin-password-changed:
  - {at: POST /admin/login/, replace_sent: {from: 'password=', to: 'password=old-'}}
account-locked:
  - {at: POST /sign-in, status: 403, body: '<h1>Your account is locked</h1>'}
session-expires:
  - {at: GET /orders, once: true, ends_session: true}
admin-session-expires:
  - {at: GET /admin/auth/user/, once: true, ends_session: true}
token-rejected:
  - {at: POST /api/cart, status: 401, body: '{"count": 0, "message": "Your session has expired"}'}
preview-token-missing:
  - {status: 401}
permission-withdrawn:
  - {at: GET /admin/auth/user/, status: 403}
payments-503:
  - {at: POST /v1/charges, status: 503}
payments-key-revoked:
  - {at: POST /v1/charges, status: 401, body: '{"error": "invalid API key"}'}
