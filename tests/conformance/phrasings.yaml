- name: steps as people write them for other tools
  page: |
    <title>Depot</title>
    <form id="order" onsubmit="hit('order', town.value + ' ' + size.value); return false">
      <label>Town <input id="town" name="order[town]"></label><label>Postcode <input></label>
      <label>Size <select id="size" name="order_size"><option>Small<option>Large</select></label>
      <label><input type="checkbox" id="gift"> Gift</label><label>Receipt <input type="file"></label>
      <button id="save" ondblclick="say('Twice')">Save order</button>
    </form>
    <input type="search" aria-label="Search" onkeydown="if (event.key == 'Enter') hit('search', value)">
    <p id="saved" hidden>Order saved</p><p id="total" lang="fi">12 crates</p><p id="preview"><img src="icon.svg" alt=""></p>
    <p class="results"><button class="result" onclick="hit('first')">One</button><button class="result">Two</button></p>
    <ul id="basket"><li>Blue mug<p>Price: 12.50</p><button onclick="hit('mug')">Ship</button><li>Jug<p>Price: 3</p><button>Ship</button></ul>
    <div role="tree"><div role="treeitem" aria-expanded="false" onclick="ariaExpanded = true">Stock</div></div>
    <b id="mug" draggable="true">Cup</b> <b id="bin" ondragover="return false" ondrop="hit('drop')">Bin</b>
    <a href="#orders">Orders</a> <button onclick="town.readOnly = confirm('Lock?')">Lock</button>
    <script>order.addEventListener("submit", () => saved.hidden = false)</script>
  pages:
    orders: <h1>Orders</h1>
  files:
    slip.txt: A slip
  steps:
    - the element "#saved" is not visible
    - I expect that inputfield "#town" does not contain any text
    - I fill in "Town" with "Turku"
    - the "Town" field should contain "Turku"
    - I clear the inputfield "#town"
    - I fill in "Turku" for "Town"
    - the "Town" field should be filled with "Turku"
    - I set "Tur" to the inputfield "#town"
    - I add "ku" to the inputfield "#town"
    - select "Large" from "Small"
    - I press "Save order"
    - I wait on element "#saved" to be visible
    - I should see "Order saved"
    - the element "#saved" is visible
    - I expect that element "#saved" is visible
    - check that page contains "Order saved"
    - I should not see "Order refused"
    - check that page doesn't contain "Order refused"
    - I fill in "order[town]" with "Oslo"
    - I select "Small" from "order_size"
    - I submit the form "#order"
    - I set the field "Town" to "Riga"
    - I set the field "Size" to "Large"
    - I click on the button "#save"
    - enter "Pori" into "Town"
    - I select "Small" from "Size"
    - I click on the element "#save"
    - type 'Turku' in town input, type '20100' in postcode, click 'Save order'
    - type 'mug' in search box
    - hit Enter
    - type 'jug' in search box, hit Enter
    - the "Size" select box should contain "Large"
    - the "Size" select box should not contain "Tiny"
    - the checkbox "#gift" is not checked
    - I check "Gift"
    - I expect that checkbox "#gift" is checked
    - I attach the file "slip.txt" to "Receipt"
    - '"Receipt" has the value "slip.txt"'
    - I press the first ".result" within ".results"
    - I should see "Blue mug" within "ul#basket"
    - I should see a "img" within "#preview"
    - check that page contains "Ship" below "Blue mug"
    - click "Ship" below "Blue mug"
    - The price of 'Blue mug' is 12.50
    - there is at least one mug item on page
    - I expand "Stock" node
    - I drag element "#mug" to element "#bin"
    - there is no element "#spinner" on the page
    - I expect that element "#total" contains the text "12"
    - the element "#total" does not contain the text "13"
    - the attribute "lang" from element "#total" is "fi"
    - I set a cookie "theme" with the content "dark"
    - I expect that cookie "theme" exists
    - I press "Escape"
    - scroll up
    - I click "Lock"
    - I confirm the alert
    - the "Town" "field" should be readonly
    - I doubleclick on the element "#save"
    - I see "Twice"
    - the title is "Depot"
    - the title is not "Error"
    - I expect that the title is "Depot"
    - I follow "Orders"
    - the URL contains "#orders"
    - I move backward one page
    - I click on the link "Orders"
    - I am on homepage
    - I open the site "/"
    - I am on "/$CASE/orders"
    - I open the url "/$CASE/orders"
    - I expect that the url is "/$CASE/orders"
    - the page url is not "/login"
    - I expect that the url is not "/login"
  expect:
    status: passed
    hits:
      - POST order Turku Large
      - POST order Oslo Small
      - POST order Riga Large
      - POST order Pori Small
      - POST order Turku Small
      - POST order Turku Small
      - POST order Turku Small
      - POST search mug
      - POST search jug
      - POST first
      - POST mug
      - POST drop
