import { button, checkbox, dialog, field, link, list, row, section, tab, type Half } from "../catalogue.js";

export const half: Half = {
  unrelated: {
    clicked: ["Keyboard shortcuts", "Refer a friend", "Cookie choices", "Get the app", "Accessibility"],
    field: ["Nickname of your pet", "Shoe size", "Loyalty card"],
    checkbox: ["Play sounds", "Use high contrast"],
    list: ["Colour scheme", "Contrast"],
    options: ["System", "Light", "Dark"],
  },
  pages: [
    {
      name: "register",
      targets: [
        field("Surname", {
          value: "Okoro",
          synonyms: ["Family name"],
          resized: ["Your surname"],
          rivals: ["Birth surname", "Married surname"],
        }),
        field("Mobile number", {
          value: "5550177",
          synonyms: ["Cell phone"],
          resized: ["Mobile", "Mobile phone number"],
        }),
        checkbox("Opt in to weekly tips", {
          synonyms: ["Email me weekly tips"],
          resized: ["Weekly tips"],
          opposite: "Opt out of weekly tips",
        }),
        button("Register", {
          synonyms: ["Create account", "Join now"],
          resized: ["Register for free"],
          rivals: ["Register as a walker", "Register as a guide"],
        }),
        link("Help", { synonyms: ["Support", "FAQ"], resized: ["Help centre"], icon: "circle-question" }),
      ],
    },
    {
      name: "transfer",
      targets: [
        list("From account", { value: "Savings", synonyms: ["Source account", "Pay from"], resized: ["From"] }),
        field("Amount", {
          value: "40",
          synonyms: ["Sum", "How much?"],
          resized: ["Amount to send"],
          rivals: ["Amount in euros", "Amount in dollars"],
        }),
        button("Confirm transfer", {
          synonyms: ["Send money", "Make transfer"],
          resized: ["Confirm"],
          opposite: "Cancel transfer",
        }),
        button("Pay Hana Kimura", {
          synonyms: ["Send money to Hana Kimura"],
          resized: ["Pay Hana Kimura again"],
          otherData: "Pay Ivo Petrov",
          opposite: "Request from Hana Kimura",
        }),
      ],
    },
    {
      name: "alerts",
      targets: [
        checkbox("Text message", {
          scope: section("Releases"),
          synonyms: ["SMS"],
          resized: ["By text message", "Text"],
        }),
        list("Frequency", {
          scope: section("Outages"),
          value: "Daily",
          synonyms: ["How often"],
          resized: ["Alert frequency"],
          rivals: ["Weekday frequency", "Weekend frequency"],
        }),
        button("Apply", {
          synonyms: ["Save preferences", "Done"],
          resized: ["Apply changes"],
          opposite: "Discard changes",
          rivals: ["Apply to this device", "Apply to all devices"],
        }),
        button("Mute all", {
          synonyms: ["Silence everything"],
          resized: ["Mute all alerts", "Mute"],
          icon: "bell-slash",
          opposite: "Unmute all",
        }),
      ],
    },
    {
      name: "servers",
      targets: [
        button("Start", {
          scope: row("borealis"),
          synonyms: ["Power on", "Boot"],
          resized: ["Start server"],
          icon: "play-circle",
          opposite: "Stop",
        }),
        button("Duplicate", {
          scope: row("cygnus"),
          synonyms: ["Clone", "Make a copy"],
          resized: ["Duplicate server"],
          icon: "copy",
          opposite: "Destroy",
        }),
        link("Incident 731", {
          synonyms: ["INC-731"],
          resized: ["Incident #731", "View incident 731"],
          otherData: "Incident 802",
        }),
        button("Create server", {
          synonyms: ["New server", "Add a machine"],
          resized: ["Create a new server"],
          icon: "circle-plus",
          opposite: "Terminate server",
          rivals: ["Create Linux server", "Create Windows server"],
        }),
      ],
    },
    {
      name: "mailbox",
      targets: [
        button("Compose", { synonyms: ["New message", "Write"], resized: ["Compose email"], icon: "pen-to-square" }),
        button("Archive", {
          synonyms: ["File away"],
          resized: ["Archive conversation"],
          icon: "box-archive",
          opposite: "Delete forever",
        }),
        button("Mark as read", {
          synonyms: ["Mark as seen"],
          resized: ["Mark read"],
          icon: "envelope-open",
          opposite: "Mark as unread",
        }),
        button("Reply", {
          synonyms: ["Respond", "Answer"],
          resized: ["Reply to this message"],
          icon: "reply",
          rivals: ["Reply by email", "Reply by chat"],
        }),
        link("Noor Rahimi", { resized: ["Noor Rahimi (Finance)", "N. Rahimi"], otherData: "Colm Avery" }),
      ],
    },
    {
      name: "upload-dialog",
      targets: [
        field("Description", {
          scope: dialog("Add a document"),
          value: "Signed copy",
          synonyms: ["Notes", "Summary"],
          resized: ["Brief description"],
          rivals: ["Public description", "Internal description"],
        }),
        list("Folder", { value: "Receipts", synonyms: ["Directory", "Save in"], resized: ["Destination folder"] }),
        button("Upload", {
          scope: dialog("Add a document"),
          synonyms: ["Add file", "Attach"],
          resized: ["Upload document"],
          icon: "cloud-upload",
          opposite: "Download",
          rivals: ["Upload from computer", "Upload from drive"],
        }),
        button("Dismiss", { synonyms: ["Never mind", "Close window"], resized: ["Dismiss this dialog"], icon: "x" }),
      ],
    },
    {
      name: "courses",
      targets: [
        button("Enrol", {
          scope: section("Spanish"),
          synonyms: ["Join course", "Book a place"],
          resized: ["Enrol now"],
          opposite: "Withdraw",
        }),
        button("Bookmark", {
          scope: section("Joinery"),
          synonyms: ["Save for later"],
          resized: ["Bookmark this course"],
          icon: "bookmark",
          opposite: "Remove bookmark",
        }),
        button("Show more", {
          synonyms: ["Load more", "See more"],
          resized: ["Show more courses", "More"],
          icon: "chevron-down",
          opposite: "Show less",
        }),
        link("Timetable for 2031", {
          synonyms: ["Schedule for 2031"],
          resized: ["2031 timetable"],
          otherData: "Timetable for 2032",
        }),
      ],
    },
    {
      name: "repository",
      targets: [
        link("Documentation", {
          synonyms: ["Manual", "Guides"],
          resized: ["Docs"],
          icon: "book",
          rivals: ["User documentation", "API documentation"],
        }),
        button("Follow", { synonyms: ["Watch"], resized: ["Follow this project"], icon: "eye", opposite: "Unfollow" }),
        tab("Members", {
          synonyms: ["People", "Collaborators"],
          resized: ["Project members"],
          rivals: ["Active members", "Invited members"],
        }),
        link("Pull request 212", {
          synonyms: ["PR 212", "Merge request 212"],
          resized: ["Pull request #212"],
          otherData: "Pull request 230",
        }),
      ],
    },
    {
      name: "claim-wizard",
      targets: [
        field("Town", { value: "Leeds", synonyms: ["City"], resized: ["Town or city"] }),
        checkbox("Allow contact by phone", {
          synonyms: ["You may call me"],
          resized: ["Allow phone contact"],
          opposite: "Block contact by phone",
        }),
        checkbox("Send a copy to Ravi Menon", {
          synonyms: ["CC Ravi Menon"],
          resized: ["Copy to Ravi Menon"],
          otherData: "Send a copy to Elsa Norén",
        }),
        button("Continue", {
          synonyms: ["Go on", "Move on"],
          resized: ["Continue to step 3", "Save and continue"],
          icon: "arrow-forward",
          opposite: "Go back",
        }),
      ],
    },
    {
      name: "stock",
      targets: [
        field("Quantity", {
          scope: row("Pine dowel"),
          value: "14",
          synonyms: ["Units", "Count"],
          resized: ["Qty", "Quantity on hand"],
        }),
        button("Lock", {
          scope: row("Brass hinge"),
          synonyms: ["Freeze"],
          resized: ["Lock count"],
          icon: "lock",
          opposite: "Unlock",
        }),
        button("Remove", {
          scope: row("Wood glue"),
          synonyms: ["Delete item", "Drop"],
          resized: ["Remove from list"],
          icon: "trash-can",
          opposite: "Put back",
        }),
        button("Reorder 12 items", {
          synonyms: ["Restock 12 items"],
          resized: ["Reorder these 12 items"],
          otherData: "Reorder 40 items",
        }),
      ],
    },
    {
      name: "django-password",
      django: "/admin/password_change/",
      targets: [
        field("Old password", {
          value: "oat-compass",
          synonyms: ["Current password", "Existing password"],
          resized: ["Your old password"],
        }),
        field("New password confirmation", {
          value: "oat-compass",
          synonyms: ["Repeat new password", "Confirm new password"],
          resized: ["Confirmation"],
        }),
        button("Change my password", {
          synonyms: ["Update password", "Set new password"],
          resized: ["Change it"],
          opposite: "Disable my password",
        }),
      ],
    },
    {
      name: "django-user",
      django: "/admin/auth/user/2/change/",
      targets: [
        field("First name", { value: "Martha", synonyms: ["Forename"], resized: ["First name(s)"] }),
        field("Email address", {
          value: "m@example.test",
          synonyms: ["Contact mail"],
          resized: ["E-mail"],
          rivals: ["Primary email address", "Backup email address"],
        }),
        checkbox("Superuser status", {
          synonyms: ["Full administrator"],
          resized: ["Superuser", "Has superuser status"],
        }),
        button("Save and continue editing", {
          synonyms: ["Save and stay", "Save and keep editing"],
          resized: ["Save & continue"],
          opposite: "Revert and continue editing",
        }),
      ],
    },
    {
      name: "django-products",
      django: "/admin/shop/product/",
      targets: [
        link("Oak tray", { resized: ["Oak tray (draft)"], otherData: "Elm bowl" }),
        button("Search", {
          synonyms: ["Look up"],
          resized: ["Search the catalogue"],
          icon: "search",
          rivals: ["Search by name", "Search by category"],
        }),
        link("Change password", { synonyms: ["Edit password"], resized: ["Change your password"], icon: "key" }),
      ],
    },
    {
      name: "django-delete",
      django: "/admin/shop/product/3/delete/",
      targets: [
        button("Yes, I’m sure", {
          synonyms: ["Confirm deletion", "Yes, delete it"],
          resized: ["Yes"],
          opposite: "No, keep it",
        }),
        link("No, take me back", {
          synonyms: ["No, go back", "Keep the product"],
          resized: ["Take me back"],
          icon: "arrow-left",
          opposite: "Yes, delete everything",
        }),
      ],
    },
  ],
};
