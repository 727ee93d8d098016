"use strict";

// Both listeners are on the document because this script runs before the page's elements exist.
document.addEventListener("submit", (event) => {
  if (!event.target.dataset.product) return;
  event.preventDefault();
  addToCart(event.target);
});

document.addEventListener("click", (event) => {
  if (event.target.id !== "dismiss-offer") return;
  document.cookie = "offer_dismissed=1; Path=/; SameSite=Lax";
  document.getElementById("offer").remove();
});

async function addToCart(form) {
  const notice = document.getElementById("notice");
  const { size, quantity } = form.elements;
  try {
    const response = await fetch("/api/cart", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ product: form.dataset.product, size: size.value, quantity: Number(quantity.value) }),
    });
    const { count, message } = await response.json();
    document.getElementById("cart-count").textContent = count;
    notice.textContent = message;
  } catch {
    notice.textContent = "We could not add that to your cart. Please try again.";
  }
}
